# For each cluster size, the compute units in use at once. One device gets bars, inside a frame of
# those ever used; several get a curve each.
top = 1; right = 2
do for [i = 1:layers] { top = most(top, most(highest[i], units[i])); right = most(right, last[i]) }

set xlabel "Work-groups in a cluster"
set ylabel layers == 1 ? "Compute units" : "Compute units busy at once"
set yrange [0:(layers == 1 ? 1.02 : 1.08) * top]

if (layers == 1) {
    set xrange [-0.6:count[1] - 0.4]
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
} else {
    set xrange [0:right + 0.5]
    set xtics tick_step(2, right)
    plot for [i = 1:layers] data index sizes[i] using 'size':'at_once' \
         with linespoints linetype i title label[i]
}
