# One device gets a curve for each kind of barrier; bit k - 1 of kinds_present tells whether kind k
# was timed. Several get the curve of the atomic barrier each.
alone = layers == 1
right = NaN; top = NaN; lowest = NaN
do for [i = 1:layers] {
    peak = alone ? highest[i] : highest_atomic[i]
    right = most(right, last[i]); top = most(top, peak); lowest = least(lowest, peak)
}
array kind_words[3] = ["Relaunch", "Atomics", "Cooperative"]
timed(k) = (int(kinds_present[1]) >> (k - 1)) & 1
costs(k) = k == 1 ? relaunch[1] : k == 2 ? atomic[1] : cooperative[1]

set xlabel "Work-groups in the grid"
set ylabel "Time per barrier (µs)"
set logscale x 2
set xrange [0.8:1.25 * right]
set xtics 1, (narrow && right > 64) ? 8 : right > 512 ? 4 : 2
if (top > 8 * lowest) { eval log_y } else { set yrange [0:1.3 * (top > 0 ? top : 1)] }

if (alone && units[1] >= 1 && units[1] <= right) {
    set arrow from first units[1], graph 0 to first units[1], graph 1 nohead back \
        linecolor rgb muted linewidth 1 dashtype solid
    on_left = units[1] * units[1] > right
    set label 50 "One per compute unit" at first units[1], graph 0.96 textcolor rgb muted \
        offset on_left ? -0.6 : 0.6, 0
    if (on_left) { set label 50 right }
}

if (alone) {
    plot for [k = 1:3] data index costs(k) using 'groups':'time_us':'low_us':'high_us' \
             with yerrorbars linetype k linewidth 1 pointtype 0 noautoscale, \
         for [k = 1:3] data index costs(k) using 'groups':'time_us' \
             with linespoints linetype k title timed(k) ? kind_words[k] : ""
} else {
    plot for [i = 1:layers] data index atomic[i] using 'groups':'time_us' \
         with linespoints linetype i title label[i]
}
