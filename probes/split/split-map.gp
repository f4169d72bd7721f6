# A cell for each 2D global size; a row of the data is a run of equal cells in one column.
set xlabel "Global size in x (work-items)"
set ylabel "Global size in y (work-items)"
set cblabel "Work-items in a work-group"
set xrange [0.5:side[1] + 0.5]
set yrange [0.5:side[1] + 0.5]
set tics front
set xtics tick_step(narrow ? 8 : 4, side[1])
set ytics tick_step(4, side[1])
unset grid
set logscale cb 2
set cbrange [1:most(largest[1], 2)]
set cbtics 1, largest[1] > 64 ? 4 : 2
set rmargin at screen 1 - 7 * font_size / page_width
set colorbox user origin graph 1.03, 0 size screen font_size / page_width, graph 1 noborder

plot data index cells[1] \
     using 'x':'y_from':(column('x') - 0.5):(column('x') + 0.5):(column('y_from') - 0.5): \
           (column('y_to') + 0.5):'items' \
     with boxxyerror fillcolor palette
