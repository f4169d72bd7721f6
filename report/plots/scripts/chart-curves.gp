# Named curves from one table, each point with its interval.
name(k) = word_at(first_name[1] + k - 1)
x_of(k) = column('curve') == k ? column('x') : NaN

set xlabel x_words[1]
set ylabel y_words[1]
set logscale x 2
set autoscale xfix
set offsets graph 0.02, graph 0.04, 0, 0
doublings = (last[1] > 1e5 ? 4 : last[1] > 512 ? 2 : 1) * (narrow ? 2 : 1)
set xtics 1, 2 ** doublings
if (last[1] > 1e5) { set for [k = 0:32:doublings] xtics add (power_label(k) 2.0 ** k) }
if (relative[1] == 1) {
    set yrange [0:*]
    set format y '%g×'
} else {
    eval log_y
    bottom = 10 ** floor(log10(lowest[1]))
    set yrange [0.99 * bottom:most(10 * bottom, 1.3 * highest[1])]
}

plot for [k = 1:curve_count[1]] data index curves[1] using (x_of(k)):'y':'low':'high' \
         with yerrorbars linetype k linewidth 1 pointtype 0 noautoscale, \
     for [k = 1:curve_count[1]] data index curves[1] using (x_of(k)):'y' \
         with linespoints linetype k title name(k)
