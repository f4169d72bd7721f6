# What every figure shares. Colours, for `linecolor rgb`: paper, ink, muted, faint and shade are
# the page's own; blue, red, green, purple, orange, sky and olive carry data.
#
# Linetype i is the look of layer i, or of the ith curve of a single layer. Each has its own dashes
# and point as well as its colour, so that it reads in grey. Every other point is hollow, to let a
# curve that coincides with it show. A line or a border in a colour of its own still takes the
# dashes of its place in the plot command, unless it says `dashtype solid`.
array hues[8] = [blue, red, green, purple, orange, sky, olive, muted]
array marks[10] = [7, 4, 9, 12, 5, 6, 11, 8, 13, 10]
look(i) = layers > 1 && i <= layers ? result_place[int(i)] : int(i) - 1
hue(i) = hues[look(i) % 8 + 1]
set dashtype 1 solid
set dashtype 2 (6, 6)
set dashtype 3 (1, 5)
set dashtype 4 (10, 5, 1, 5)
do for [i = 1:32] {
    set linetype i linecolor rgb hue(i) linewidth 2 dashtype look(i) % 4 + 1 \
        pointtype marks[look(i) % 10 + 1]
}

# The same for areas: `fillstyle solid tint(i) border linecolor rgb hue(i)`.
array tints[4] = [1.0, 0.2, 0.6, 0.05]
tint(i) = tints[look(i) % 4 + 1]

set pointsize 0.6
set errorbars 0 linewidth 1 dashtype solid
set pointintervalbox 0

# For heat maps: viridis, which keeps its order in grey and for colour-blind readers.
set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')

known(x) = x == x
least(a, b) = known(a) && !(b < a) ? a : b
most(a, b) = known(a) && !(b > a) ? a : b
word_at(k) = known(k) ? texts[int(k)] : ''
narrow = page_width < 40 * font_size

# The graph and its legend share the page under the subtitle, with the legend on top.
set size 1, page_top
set rmargin 3
set border 3 linecolor rgb muted linewidth 1
set tics out nomirror scale 0.5, 0.25 textcolor rgb muted
set grid ytics back linetype 1 linecolor rgb shade linewidth 1
set xtics offset 0, 0.3
set format '%.10g'
set xlabel textcolor rgb ink offset 0, 0.5
set ylabel textcolor rgb ink offset 0.5, 0
set cblabel textcolor rgb ink
set key above left Left reverse samplen 2.5 height 0.6 textcolor rgb ink noautotitle
set key maxcolumns layers > 1 || narrow ? 1 : 3
set style fill solid noborder

# A single result's x is marked from bottom to top by `using (mark(x)):(1) axes x1y2 with impulses`.
set y2range [0:1]
mark(x) = layers == 1 ? x : NaN
mark_title(words, x) = known(mark(x)) ? sprintf('%s: %.0f', words, x) : ''

# `eval log_y` makes y logarithmic. Its ticks are listed, because gnuplot 6 spaces its own evenly
# where an axis spans few decades. log_y_decades has half as many, for a short axis.
log_y = 'set logscale y; set ytics (0.001'
do for [k = -2:12] { log_y = log_y . sprintf(', 3e%d, 1e%d', k - 1, k) }
log_y = log_y . ')'
log_y_decades = 'set logscale y; set ytics (0.001'
do for [k = -2:12] { log_y_decades = log_y_decades . sprintf(', 1e%d', k) }
log_y_decades = log_y_decades . ')'

# A tick's label for 2 to the power k: 256, 4K, 16M.
power_label(k) = sprintf('%d%s', 2 ** (k % 10), k < 10 ? '' : word('K M G', k / 10))

# A step for ticks from 0 to `last` that is a multiple of `period` and leaves the labels room.
tick_step(period, last) = period * ceil(last / period / (narrow ? 5 : 12))

# The next of 1, 2, 5, 10 and so on, for the ticks of a short axis.
decade_of(x) = 10.0 ** floor(log10(x))
round_step(x) = decade_of(x) * (x > 5 * decade_of(x) ? 10 : x > 2 * decade_of(x) ? 5 : 2)

# An overlay of a figure with several curves has a panel for each, one above the other on the same
# axes. The script sets the axes, defines panel_name(k), panel_x_words and panel_y_words, and draws:
#     do for [panel = 1:panels] { eval open_panel; (a plot of curve k); eval close_panel }
down(pixels) = page_top - pixels / page_height
panel_pitch = most(page_top * page_height - key_height - 3.9 * font_size, 1.0) / most(panels, 1)
panel_top(p) = key_height - 0.7 * font_size + (p - 1) * panel_pitch
panel_name_room = least(3.9 * font_size, panel_pitch / 2)
open_panel = 'k = panel_curve[panel]; \
    if (panel == 1) { eval first_panel } else { unset label }; \
    set tmargin at screen down(panel_top(panel) + panel_name_room); \
    set bmargin at screen down(panel_top(panel + 1)); \
    set label panel_name(k) at graph 0, 1 left offset 0, 0.8 textcolor rgb ink \
        font sprintf(''Arial Bold,%g'', font_size); \
    if (panel == panels) { set xlabel panel_x_words textcolor rgb ink offset 0, 0.5 }'
first_panel = 'set size 1, 1; unset key; unset xlabel; unset ylabel; \
    set lmargin at screen 6.2 * font_size / page_width; \
    set label panel_y_words center rotate by 90 textcolor rgb ink \
        at screen 1.3 * font_size / page_width, down(panel_top(1 + panels / 2.0)); \
    set multiplot'

# The legend gets a graph of its own, since gnuplot would fit it to the height of one panel.
close_panel = 'if (panel == panels) { eval draw_panels_key; unset multiplot }'
draw_panels_key = 'unset label; unset arrow; unset object; unset xlabel; unset tics; unset border; \
    unset grid; unset logscale; set tmargin at screen page_top; set bmargin at screen 0; \
    set lmargin at screen 0; set key inside top left height 0.3; plot [0:1][0:1] -1, \
    for [i = 1:layers] keyentry with linespoints linetype i title label[i]'
