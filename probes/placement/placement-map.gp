# A cell for each compute unit, with its id where there is room.
low = fewest[1] - 0.25
high = busiest[1] + 0.25
cell_width = (page_width - 14 * font_size) / width[1]
light(groups) = groups > (low + high) / 2

set cblabel "Work-groups run"
set xrange [-0.5:width[1] - 0.5]
set yrange [height[1] - 0.5:-0.5]
set cbrange [low:high]
set cbtics ceil((high - low) / 8)
set border 0
unset xtics
set ytics scale 0
unset grid
set rmargin at screen 1 - 6 * font_size / page_width
set colorbox user origin graph 1.03, 0 size screen font_size / page_width, graph 1 noborder

plot data index cells[1] using 'x':'y':(0.46):(0.44):'groups' with boxxyerror fillcolor palette, \
     data index names[1] using (0):'y':ytic(word_at(column('name'))) with points pointtype -1, \
     for [i = 1:(cell_width > 1.5 * font_size)] data index cells[1] \
         using 'x':'y':(sprintf('%.0f', column('unit'))): \
               (light(column('groups')) ? 0x010101 : 0xfefefe) \
         with labels font sprintf(',%.1f', least(0.7 * font_size, cell_width / 2.6)) \
         textcolor rgb variable
