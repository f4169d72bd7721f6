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
# where an axis spans few decades.
log_y = 'set logscale y; set ytics (0.001'
do for [k = -2:12] { log_y = log_y . sprintf(', 3e%d, 1e%d', k - 1, k) }
log_y = log_y . ')'

# A tick's label for 2 to the power k: 256, 4K, 16M.
power_label(k) = sprintf('%d%s', 2 ** (k % 10), k < 10 ? '' : word('K M G', k / 10))

# A step for ticks from 0 to `last` that is a multiple of `period` and leaves the labels room.
tick_step(period, last) = period * ceil(last / period / (narrow ? 5 : 12))
