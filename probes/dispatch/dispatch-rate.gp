# Work-groups started per microsecond, each point with its interval.
top = 0; right = 4
do for [i = 1:layers] { top = most(top, highest[i]); right = most(right, last[i]) }

set xlabel x_words[1]
set ylabel "Work-groups started per µs"
set logscale x 2
set xrange [0.8:1.25 * right]
set xtics 1, right > 256 || narrow ? 4 : 2
set yrange [0:1.1 * top]

plot for [i = 1:layers] data index rate[i] using 'x':'rate':'low':'high' \
         with yerrorbars linetype i linewidth 1 pointtype 0 noautoscale notitle, \
     for [i = 1:layers] data index rate[i] using 'x':'rate' \
         with linespoints linetype i title layers > 1 ? label[i] : ""
