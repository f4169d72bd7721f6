# For each cluster size, the compute units in use at once, inside a frame of those ever used.
set xlabel "Work-groups in a cluster"
set ylabel "Compute units"
set xrange [-0.6:count[1] - 0.4]
set yrange [0:1.02 * most(most(highest[1], units[1]), 1)]
set xtics scale 0
set boxwidth 0.7
set key maxcolumns narrow ? 1 : 2

plot data index sizes[1] using 'place':'at_once':xtic(sprintf('%.0f', column('size'))) \
         with boxes linetype 1 title "Busy at once", \
     data index sizes[1] using 'place':'reached' \
         with boxes fillstyle empty linecolor rgb muted linewidth 1 dashtype solid \
         title "Open to such clusters", \
     data index sizes[1] using 'place':'at_once':(sprintf('%.0f', column('at_once'))) \
         with labels offset 0, -0.9 font sprintf(',%.1f', (narrow ? 0.7 : 1) * font_size) \
         textcolor rgb paper
