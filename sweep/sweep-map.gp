# A dot for each local shape, coloured by its time over the best.
set xlabel "Local size in x"
set ylabel dims[1] == 2 ? "Local size in y" : "Local size in y times z"
set cblabel "Time, relative to the best" offset 1, 0
set logscale xy 2
set xrange [0.7:1.5 * most(right[1], driver_x[1])]
set yrange [0.7:1.5 * top[1]]
set xtics 1, narrow ? 16 : 4
set ytics 1, 4
unset grid

# Slower shapes share the last colour, so that the near ones stay apart.
set logscale cb 2
set cbrange [1:least(most(worst[1], 2), 8)]
set cbtics 1, 2
set format cb '%g×'
set rmargin at screen 1 - 8 * font_size / page_width
set colorbox user origin graph 1.03, 0 size screen font_size / page_width, graph 1 noborder

plot data index points[1] using 'x':'y':'relative' with points pointtype 7 pointsize 0.9 palette, \
     data index points[1] using (column('tied') == 1 ? column('x') : NaN):'y' \
         with points pointtype 6 pointsize 1.6 linewidth 1.5 linecolor rgb red \
         title "The best and its ties", \
     data index points[1] using (driver_x[1]):(driver_y[1]) every ::0::0 \
         with points pointtype 4 pointsize 1.6 linewidth 1.5 linecolor rgb ink \
         title known(driver_x[1]) ? "The driver's choice" : ''
