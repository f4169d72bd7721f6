# A cell for each compute unit, with its number of work-groups, in four shades from fewest to most.
cell_width = (page_width - 8 * font_size) / x_high[1]
level(groups) = shade_high[1] > shade_low[1] \
    ? floor(3.0 * (groups - shade_low[1]) / (shade_high[1] - shade_low[1]) + 0.5) : 0
array strengths[4] = [0.12, 0.3, 0.5, 1.0]

set xrange [-0.5:x_high[1] - 0.5]
set yrange [height[1] - 0.5:-0.5]
set border 0
set ytics scale 0
unset xtics
unset grid
unset key

plot for [k = 0:3] data index cells[1] \
         using (level(column('groups')) == k ? column('x') : NaN):'y':(0.46):(0.44) \
         with boxxyerror fillstyle transparent solid strengths[k + 1] linecolor rgb blue, \
     data index names[1] using (0):'y':ytic(word_at(column('name'))) with points pointtype -1, \
     for [dark = 0:1] data index cells[1] \
         using ((level(column('groups')) == 3) == dark ? column('x') : NaN):'y': \
               (sprintf('%.0f', column('groups'))) \
         with labels font sprintf(',%.1f', least(font_size, cell_width / 1.5)) \
         textcolor rgb (dark ? paper : ink)
