# A curve for each kind of barrier; bit k - 1 of kinds_present tells whether kind k was timed. In an
# overlay the colour is the device's, and the dashes and points are the kind's.
alone = layers == 1
right = NaN; top = NaN; lowest = NaN
do for [i = 1:layers] {
    right = most(right, last[i]); top = most(top, highest[i]); lowest = least(lowest, highest[i])
}
array kind_words[3] = ["Relaunch", "Atomic", "Cooperative"]
timed(i, k) = (int(kinds_present[i]) >> (k - 1)) & 1
costs(i, k) = k == 1 ? relaunch[i] : k == 2 ? atomic[i] : cooperative[i]
set dashtype 11 (1, 0); set dashtype 12 (5, 4); set dashtype 13 (1, 3)

set xlabel "Work-groups in the grid"
set ylabel "Time per step (µs)"
set logscale x 2
set xrange [0.8:1.25 * right]
set xtics 1, (narrow && right > 64) ? 8 : right > 512 ? 4 : 2
if (top > 8 * lowest) { set logscale y } else { set yrange [0:1.15 * top] }
if (alone) { set key maxcolumns narrow ? 1 : 2 }

if (alone) {
    plot for [k = 1:3] data index costs(1, k) using 'groups':'time_us':'low_us':'high_us' \
             with yerrorbars linetype k linewidth 1 pointtype 0 noautoscale, \
         for [k = 1:3] data index costs(1, k) using 'groups':'time_us' \
             with linespoints linetype k title timed(1, k) ? kind_words[k] : "", \
         '+' using (units[1] >= 1 ? units[1] : NaN):(1) every ::0::0 axes x1y2 \
             with impulses linecolor rgb orange linewidth 2 \
             title units[1] >= 1 ? mark_title("One per compute unit", units[1]) : "", \
         '+' using (safe[1]):(1) every ::0::0 axes x1y2 \
             with impulses linecolor rgb ink linewidth 1.5 dashtype (3, 4) \
             title mark_title("Largest safe grid", safe[1])
} else {
    plot for [i = 1:layers] for [k = 1:3] data index costs(i, k) using 'groups':'time_us' \
             with linespoints linecolor rgb hue(i) linewidth 2 dashtype 10 + k pointtype marks[k], \
         for [k = 1:3] keyentry \
             with linespoints linecolor rgb ink linewidth 2 dashtype 10 + k pointtype marks[k] \
             title kind_words[k], \
         for [i = 1:layers] keyentry with lines linecolor rgb hue(i) linewidth 4 title label[i]
}
