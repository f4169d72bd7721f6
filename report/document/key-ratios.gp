# A grid of small bar charts. x is in pixels, and y in lines of text from the top of the grid.
margin = 0.9 * font_size
pitch = (page_width - 2 * margin) / columns[1]
line = (page_top * page_height - key_height) / height[1]
small = least(0.85 * font_size, 0.8 * line)
plain = sprintf('Arial,%.1f', small)
bold = sprintf('Arial Bold,%.1f', small)

value_room = 0; ratio_room = 0
do for [i = 1:layers] {
    value_room = most(value_room, 0.55 * small * value_letters[i])
    ratio_room = most(ratio_room, 0.58 * small * (ratio_letters[i] + 1))
}

# Within a chart, from its left edge.
text_left = 0.5 * small
bar_left = 1.6 * small
ratio_right = pitch - small
value_right = ratio_right - ratio_room
bar_length = most(value_right - value_room - 0.4 * small - bar_left, 1)
at(x) = margin + column('column') * pitch + x
bar_end(share) = at(bar_left + bar_length * column(share))
only(wanted, x) = wanted ? x : NaN

set size 1, 1
set lmargin at screen 0
set rmargin at screen 1
set tmargin at screen page_top
set bmargin at screen 0
set xrange [0:page_width]
set yrange [height[1]:-key_height / line]
unset border
unset tics
unset grid
set key inside top left height 0.3

plot data index charts[1] \
         using (only(column('differs') == 1, at(0))):'top':(at(0)):(at(pitch - 0.5 * small)):'top': \
               (column('bottom') - 0.25) \
         with boxxyerror fillcolor rgb shade, \
     for [i = 1:layers] data index bars[i] \
         using (bar_end('share')):'middle':(at(bar_left)):(bar_end('share')): \
               (column('middle') - 0.32):(column('middle') + 0.32) \
         with boxxyerror linecolor rgb hue(i) linewidth 1 dashtype solid \
         fillstyle solid tint(i) border, \
     for [i = 1:layers] keyentry with boxes linecolor rgb hue(i) linewidth 1 dashtype solid \
         fillstyle solid tint(i) border title label[i], \
     for [i = 1:layers] data index bars[i] \
         using (bar_end('first_share')):(column('middle') - 0.45):(0):(0.9) \
         with vectors nohead linecolor rgb ink linewidth 0.8 dashtype (2, 3), \
     data index sections[1] using (margin):'middle':(word_at(column('text'))) \
         with labels left font sprintf('Arial Bold,%.1f', small / 0.85) textcolor rgb ink, \
     data index charts[1] using (at(text_left)):(column('top') + 0.65):(word_at(column('label'))) \
         with labels left font plain textcolor rgb ink, \
     for [i = 1:layers] data index bars[i] using (at(text_left)):'middle':(letter[i]) \
         with labels left font plain textcolor rgb muted, \
     for [i = 1:layers] data index bars[i] using (at(bar_left)):'middle':(word_at(column('why_not'))) \
         with labels left font plain textcolor rgb muted, \
     for [i = 1:layers] data index bars[i] using (at(value_right)):'middle':(word_at(column('value'))) \
         with labels right font plain textcolor rgb ink, \
     for [i = 2:layers] for [differs = 0:1] data index bars[i] \
         using (at(ratio_right)):'middle':(column('differs') == differs ? word_at(column('ratio')) : '') \
         with labels right font (differs ? bold : plain) textcolor rgb (differs ? ink : muted), \
     data index footnotes[1] using (margin):(known(column('middle')) ? column('middle') : 0): \
         (word_at(column('text'))) with labels left font plain textcolor rgb muted
