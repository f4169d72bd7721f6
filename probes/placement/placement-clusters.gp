# Two bars for each cluster size.
set xlabel "Work-groups in a cluster"
set ylabel "Compute units"
set xrange [-0.6:count[1] - 0.4]
set yrange [0:1.12 * most(most(highest[1], units[1]), 1)]
set xtics scale 0
set boxwidth 0.4
set key maxcolumns narrow ? 1 : 2

plot data index sizes[1] using (column('place') - 0.2):'reached' with boxes linetype 1 \
         title "Ever used", \
     data index sizes[1] using (column('place') + 0.2):'at_once' with boxes linetype 5 \
         title "At once, with one work-group on each", \
     data index sizes[1] using 'place':(0):xtic(sprintf('%.0f', column('size'))) \
         with points pointtype -1, \
     for [i = 1:!narrow] for [side = 0:1] data index sizes[1] \
         using (column('place') + 0.4 * side - 0.2):(column(3 + side)): \
               (sprintf('%.0f', column(3 + side))) \
         with labels offset 0, 0.5 textcolor rgb ink
