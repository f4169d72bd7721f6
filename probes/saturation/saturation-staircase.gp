# Time against a count of work-groups or work-items. Devices that are far apart are drawn
# relative to their own first time, over a logarithmic axis.
alone = layers == 1
widest = NaN; narrowest = NaN; slowest = NaN; fastest = NaN
do for [i = 1:layers] {
    widest = most(widest, last[i]); narrowest = least(narrowest, last[i])
    slowest = most(slowest, first_us[i]); fastest = least(fastest, first_us[i])
}
far_apart = widest > 6 * narrowest || slowest > 6 * fastest
unit_us(i) = far_apart ? first_us[i] : fastest >= 1000 ? 1000.0 : 1.0

set xlabel x_words[1]
set ylabel far_apart ? "Time, relative to the smallest launch" \
         : fastest >= 1000 ? "Kernel time (ms)" : "Kernel time (µs)"
set yrange [0:*]
if (far_apart) {
    set logscale x 2
    set xrange [1:widest]
    if (narrow) { set xtics 1, 4 }
} else {
    right = alone ? most(widest, 1.05 * reported[1]) : widest
    set xrange [0:right]
    if (alone && period[1] >= 1) { set xtics tick_step(period[1], right) }
}

plot data index stairs[1] using (mark(period[1])):(1) every ::0::0 axes x1y2 \
         with impulses linecolor rgb faint linewidth 6 notitle, \
     data index stairs[1] using (mark(reported[1])):(1) every ::0::0 axes x1y2 \
         with impulses linecolor rgb ink linewidth 1.5 dashtype (3, 4) \
         title mark_title("The driver reports", reported[1]), \
     for [i = 1:layers] data index stairs[i] \
         using 1:(column('time_us') / unit_us(i)):(column('low_us') / unit_us(i)): \
               (column('high_us') / unit_us(i)) \
         with yerrorbars linetype i linewidth 1 pointtype 0 noautoscale notitle, \
     for [i = 1:layers] data index stairs[i] using 1:(column('fastest_us') / unit_us(i)) \
         with linespoints linetype i title alone ? '' : label[i]
