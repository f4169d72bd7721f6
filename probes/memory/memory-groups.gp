# Read, write and copy rates, each point with its interval. Devices that are far apart get
# logarithmic axes.
array names[3] = ["Read", "Write", "Copy"]
rates(i, k) = k == 1 ? reads[i] : k == 2 ? writes[i] : copies[i]
right = NaN; shortest = NaN; top = NaN; slowest = NaN
do for [i = 1:layers] {
    right = most(right, last[i]); shortest = least(shortest, last[i])
    top = most(top, highest[i]); slowest = least(slowest, highest[i])
}

set xlabel x_words[1]
set ylabel "GB/s"
if (top > 20 * slowest) {
    eval log_y_decades
    set yrange [slowest / 10:1.5 * top]
} else {
    set yrange [0:1.08 * top]
    if (layers > 1) { set ytics round_step(top / 5) }
}
if (doublings[1] == 1) {
    set logscale x 2
    set xrange [3.5:1.15 * right]
    set xtics 1, 2
}
if (doublings[1] != 1 && right > 6 * shortest) {
    set logscale x 2
    set xrange [0.8:1.25 * right]
    set xtics 1, narrow || right > 256 ? 4 : 2
}
if (doublings[1] != 1 && right <= 6 * shortest) {
    set xrange [0:1.02 * right]
    set xtics 0, 2 ** ceil(log(most(right / (narrow ? 5 : 9), 1)) / log(2))
}
if (known(mark(saturation[1]))) {
    set arrow from first saturation[1], graph 0 to first saturation[1], graph 1 nohead \
        linecolor rgb muted linewidth 1.5 dashtype (3, 4)
    side = saturation[1] > 0.55 * right ? -1 : 1
    set label 100 "90% of the read peak" at first saturation[1], graph 0.07 offset 0.7 * side, 0 \
        textcolor rgb ink
    if (side < 0) { set label 100 right }
}

if (layers == 1) {
    plot for [k = 1:3] data index rates(1, k) using 'x':'y':'low':'high' \
             with yerrorbars linetype k linewidth 1 pointtype 0, \
         for [k = 1:3] data index rates(1, k) using 'x':'y' \
             with linespoints linetype k title names[k]
}

panel_name(k) = names[k]
panel_x_words = x_words[1]
panel_y_words = "GB/s"
do for [panel = 1:panels] {
    eval open_panel
    plot for [i = 1:layers] data index rates(i, k) using 'x':'y':'low':'high' \
             with yerrorbars linetype i linewidth 1 pointtype 0, \
         for [i = 1:layers] data index rates(i, k) using 'x':'y' with linespoints linetype i
    eval close_panel
}
