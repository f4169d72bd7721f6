# A curve for each kind of barrier; bit k - 1 of kinds_present tells whether kind k was timed.
alone = layers == 1
right = NaN; top = NaN; lowest_top = NaN; bottom = NaN
do for [i = 1:layers] {
    right = most(right, last[i]); bottom = least(bottom, lowest[i])
    top = most(top, highest[i]); lowest_top = least(lowest_top, highest[i])
}
array kind_words[3] = ["Relaunch", "Atomics", "Cooperative"]
timed(k) = (int(kinds_present[1]) >> (k - 1)) & 1
costs(i, k) = k == 1 ? relaunch[i] : k == 2 ? atomic[i] : cooperative[i]

panel_x_words = "Work-groups in the grid"
panel_y_words = "Time per barrier (µs)"
set xlabel panel_x_words
set ylabel panel_y_words
set logscale x 2
set xrange [0.8:1.25 * right]
set xtics 1, (narrow && right > 64) ? 8 : right > 512 ? 4 : 2
if (top > 8 * lowest_top) {
    eval log_y_decades
    set yrange [bottom / 1.5:1.5 * top]
} else {
    set yrange [0:(alone ? 1.3 : 1.1) * top]
    if (!alone) { set ytics round_step(top / 5) }
}

if (alone && units[1] >= 1 && units[1] <= right) {
    set arrow from first units[1], graph 0 to first units[1], graph 1 nohead back \
        linecolor rgb muted linewidth 1 dashtype solid
    on_left = units[1] * units[1] > right
    set label 50 "One per compute unit" at first units[1], graph 0.96 textcolor rgb muted \
        offset on_left ? -0.6 : 0.6, 0
    if (on_left) { set label 50 right }
}

if (alone) {
    plot for [k = 1:3] data index costs(1, k) using 'groups':'time_us':'low_us':'high_us' \
             with yerrorbars linetype k linewidth 1 pointtype 0 noautoscale, \
         for [k = 1:3] data index costs(1, k) using 'groups':'time_us' \
             with linespoints linetype k title timed(k) ? kind_words[k] : ""
}

panel_name(k) = kind_words[k]
do for [panel = 1:panels] {
    eval open_panel
    plot for [i = 1:layers] data index costs(i, k) using 'groups':'time_us':'low_us':'high_us' \
             with yerrorbars linetype i linewidth 1 pointtype 0, \
         for [i = 1:layers] data index costs(i, k) using 'groups':'time_us' \
             with linespoints linetype i
    eval close_panel
}
