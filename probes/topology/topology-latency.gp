# A heat map, with the compute units across and the cache lines down.
set xlabel "Compute units, by partition"
set ylabel "Cache lines"
set cblabel "Cycles of an atomic"
set xrange [0:x_high[1]]
set cbrange [heat_low[1]:most(heat_high[1], heat_low[1] + 1)]
set yrange [line_count[1]:0]
set xtics scale 0 textcolor rgb ink
unset ytics
unset grid
unset border
set rmargin 4

plot data index heat[1] \
         using 'first':'line':'first':'last':'line':(column('line') + 1):'cycles' \
         with boxxyerror fillcolor palette fillstyle solid noborder, \
     data index names[1] using 'middle':(0):xtic(word_at(column('name'))) with points pointtype -1
