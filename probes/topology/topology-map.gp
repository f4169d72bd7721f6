# Draws the boxes and words of canvas.h, scaled to the page as one picture.
room = page_top * page_height
scale = least(page_width / canvas_width[1], room / canvas_height[1])
spare = (page_width / scale - canvas_width[1]) / 2

unset border
unset tics
unset grid
unset key
set lmargin at screen 0
set rmargin at screen 1
set bmargin at screen 0
set tmargin at screen page_top
set xrange [-spare:canvas_width[1] + spare]
set yrange [room / scale:0]

# By BoxStyle, from 1: link, memory, chip, cache, partition, cluster set, no set, pair and unit. A
# colour of -1 stands for the box's own hue, and an edge of 0 for none.
array fills[9] = [faint, ink, paper, shade, -1, paper, paper, -1, -1]
array opacities[9] = [1, 1, 1, 1, 0.11, 1, 0.45, 0.27, 1]
array edges[9] = [0, 1, 1.5, 1, 1.5, 1, 1, 0, 0]
array edge_colours[9] = [0, ink, muted, faint, -1, -1, -1, 0, 0]
own_hue(k) = k < 1 ? muted : hues[(int(k) - 1) % 4 + 1]
colour(given, k) = given < 0 ? own_hue(k) : given

# By TextStyle, from 1.
array sizes[6] = [16, 14.5, 16, 14.5, 13.5, 12]
array faces[6] = ['Arial Bold', 'Arial', 'Arial Bold', 'Arial', 'Arial', 'Arial']
array inks[6] = [ink, ink, paper, paper, ink, paper]
face(s) = sprintf('%s,%.1f', faces[s], sizes[s] * scale)
caption_x(s, a) = column('style') == s - 1 && column('alignment') == a ? column('x') : NaN

# Each outline's style and hue, and the outlines in the order of their styles.
n = int(outline_points[1])
count = int(outline_count[1])
array styles[count]
array own[count]
array order[count]
note(k) = (styles[k] = int(column('style')) + 1, own[k] = column('hue'), 0)
stats [*:*] [*:*] data index outlines[1] every n using (note(int($0) + 1) + 0 * column('x')) nooutput
placed = 0
do for [s = 1:7] { do for [k = 1:count] {
    if (styles[k] == s) { placed = placed + 1; order[placed] = k }
} }
style_at(i) = styles[order[i]]
first_row(i) = (order[i] - 1) * n

plot for [i = 1:count] data index outlines[1] every ::first_row(i)::first_row(i) + n - 1 \
         using 'x':'y' with filledcurves closed \
         fillcolor rgb colour(fills[style_at(i)], own[order[i]]) \
         fillstyle transparent solid opacities[style_at(i)] noborder, \
     for [i = 1:count] data index outlines[1] every ::first_row(i)::first_row(i) + n - 1 \
         using (edges[style_at(i)] > 0 ? column('x') : NaN):'y' with lines \
         linecolor rgb colour(edge_colours[style_at(i)], own[order[i]]) \
         linewidth most(edges[style_at(i)], 1) * scale dashtype style_at(i) == 7 ? 2 : 1, \
     for [s = 8:9] data index cells[1] \
         using (column('style') == s - 1 ? column('x') : NaN):'y':'half_width':'half_height': \
               (own_hue(column('hue'))) \
         with boxxyerror linecolor rgb variable fillstyle transparent solid opacities[s] noborder, \
     for [s = 1:6] data index captions[1] using (caption_x(s, 0)):'y':(word_at(column('word'))) \
         with labels left font face(s) textcolor rgb inks[s], \
     for [s = 1:6] data index captions[1] using (caption_x(s, 1)):'y':(word_at(column('word'))) \
         with labels center font face(s) textcolor rgb inks[s], \
     for [s = 1:6] data index captions[1] using (caption_x(s, 2)):'y':(word_at(column('word'))) \
         with labels right font face(s) textcolor rgb inks[s]
