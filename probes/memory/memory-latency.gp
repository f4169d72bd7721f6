# Latency against the footprint. A single result also has its control, and its last-level cache's edge.
top = 0; right = 2 ** 20
do for [i = 1:layers] { top = most(top, highest[i]); right = most(right, last[i]) }

set xlabel "Footprint"
set ylabel "Time of a load (ns)"
set logscale x 2
set xrange [0.8 * 2 ** 14:1.25 * right]
set yrange [0:1.1 * top]
set xtics ('16 KiB' 2 ** 14)
do for [power = 14:30:(narrow ? 4 : 2)] {
    set xtics add (sprintf(power < 20 ? '%.0f KiB' : '%.0f MiB', \
                           2 ** (power < 20 ? power - 10 : power - 20)) 2 ** power)
}
if (known(mark(edge[1]))) {
    set arrow from first edge[1], graph 0 to first edge[1], graph 1 nohead \
        linecolor rgb muted linewidth 1.5 dashtype (3, 4)
    set label edge_words[1] at first edge[1], graph (level[1] > top / 4 ? 0.07 : 0.6) \
        right offset -0.7, 0 textcolor rgb ink
}

plot for [i = 1:layers] data index lapped[i] using 'x':'y':'low':'high' \
         with yerrorbars linetype i linewidth 1 pointtype 0 noautoscale, \
     for [i = 1:layers] data index lapped[i] using 'x':'y' \
         with linespoints linetype i title layers > 1 ? label[i] : "After a lap of the chain", \
     for [i = 1:layers == 1] data index evicted[1] using 'x':'y' \
         with linespoints linetype 2 linecolor rgb muted linewidth 1.5 title "Control: evicted first"
