# Each staircase, relative to its own time for one work-group.
stairs(i, k) = k == 1 ? staircase[i] : k == 2 ? staircase_double[i] \
             : k == 3 ? staircase_small[i] : staircase_tanh[i]
right = NaN; shortest = NaN; top = NaN
do for [i = 1:layers] {
    right = most(right, last[i]); shortest = least(shortest, last[i]); top = most(top, highest[i])
}

panel_x_words = "Work-groups launched"
panel_y_words = "Time, relative to one work-group"
set xlabel panel_x_words
set ylabel panel_y_words offset -0.5, 0
set yrange [0:1.08 * top]
if (layers > 1) { set ytics round_step(top / 5) }
if (right > 6 * shortest) {
    set logscale x 2
    set xrange [1:right]
    if (narrow) { set xtics 1, 4 }
} else {
    set xrange [0:right]
    if (period[1] >= 1) { set xtics tick_step(period[1], right) }
}

if (layers == 1) {
    set key maxcolumns narrow ? 1 : 2
    plot data index stairs(1, 1) using 'groups':'relative' with linespoints linetype 1 linewidth 4 \
             title sprintf("FMAs, work-groups of %.0f", size[1]), \
         data index stairs(1, 2) using 'groups':'relative' \
             with linespoints linetype 5 linewidth 1.5 pointtype 5 pointsize 0.4 \
             title sprintf("FMAs, work-groups of %.0f", 2 * size[1]), \
         for [i = 1:known(small_size[1])] data index stairs(1, 3) using 'groups':'relative' \
             with linespoints linetype 3 \
             title sprintf("FMAs, work-groups of %.0f", small_size[1]), \
         for [i = 1:known(tanh_size[1])] data index stairs(1, 4) using 'groups':'relative' \
             with linespoints linetype 4 \
             title sprintf("tanh, work-groups of %.0f", tanh_size[1])
}

array panel_names[4] = ["FMAs", "FMAs, work-groups twice the size", "FMAs, small work-groups", "tanh"]
panel_name(k) = panel_names[k]
do for [panel = 1:panels] {
    eval open_panel
    plot for [i = 1:layers] data index stairs(i, k) \
         using (column('groups') <= last[i] ? column('groups') : NaN):'relative' \
         with linespoints linetype i
    eval close_panel
}
