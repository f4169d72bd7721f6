# A table of 2D global sizes, with the chosen local size written in each cell.
set xlabel "Global size in x"
set ylabel "Global size in y"
set xrange [-0.5:side[1] - 0.5]
set yrange [side[1] - 0.5:-0.5]
set border 0
set tics scale 0 textcolor rgb ink
unset grid

whole(name) = sprintf('%.0f', column(name))

plot data index cells[1] using 'column':'row':(0.48):(0.45):xtic(whole('x')):ytic(whole('y')) \
         with boxxyerror fillcolor rgb shade, \
     data index cells[1] using (column('slow') > 0 ? column('column') : NaN):'row':(0.48):(0.45) \
         with boxxyerror fillcolor rgb red fillstyle transparent solid 0.4 noborder \
         title slow_to[1] > 0 ? sprintf("Work-groups of up to %.0f, which were slow in 1D", slow_to[1]) : "", \
     data index cells[1] using 'column':'row':(whole('local_x') . "×" . whole('local_y')) \
         with labels textcolor rgb ink
