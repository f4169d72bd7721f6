# Read, write and copy rates, each point with its interval.
array tables[3] = [reads[1], writes[1], copies[1]]
array names[3] = ["Read", "Write", "Copy"]

set xlabel x_words[1]
set ylabel "GB/s"
set yrange [0:1.08 * highest[1]]
if (doublings[1] == 1) {
    set logscale x 2
    set xrange [3.5:1.15 * last[1]]
    set xtics 1, 2
} else {
    set xrange [0:1.02 * last[1]]
    set xtics 0, 2 ** ceil(log(most(last[1] / (narrow ? 5 : 9), 1)) / log(2))
}
if (known(saturation[1])) {
    set arrow from first saturation[1], graph 0 to first saturation[1], graph 1 nohead \
        linecolor rgb muted linewidth 1.5 dashtype (3, 4)
    side = saturation[1] > 0.55 * last[1] ? -1 : 1
    set label 100 "90% of the read peak" at first saturation[1], graph 0.07 offset 0.7 * side, 0 \
        textcolor rgb ink
    if (side < 0) { set label 100 right }
}

plot for [k = 1:3] data index tables[k] using 'x':'y':'low':'high' \
         with yerrorbars linetype k linewidth 1 pointtype 0 noautoscale, \
     for [k = 1:3] data index tables[k] using 'x':'y' with linespoints linetype k title names[k]
