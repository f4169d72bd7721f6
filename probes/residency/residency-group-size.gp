# A count of what is alive against what each work-group asks for. For one device, the shape of a
# point is its limit; bit k of limits_present tells whether limit k occurs.
alone = layers == 1
right = NaN; top = NaN; lowest = NaN; shortest = NaN
do for [i = 1:layers] {
    right = most(right, last[i]); top = most(top, highest[i]); lowest = least(lowest, highest[i])
    shortest = least(shortest, last[i])
}
array limit_words[6] = ["Most seen", "Work-group limit", "Work-item limit", \
                        "Local memory limit", "Register limit", "Barrier limit"]
array limit_hues[6] = [muted, blue, red, green, purple, purple]
array limit_marks[6] = [7, 5, 7, 9, 13, 11]
occurs(k) = (int(limits_present[1]) >> k) & 1

set xlabel x_words[1]
set ylabel y_words[1]
if (right > 2 * shortest) {
    set logscale x 2
    set xrange [0.8:1.25 * right]
    set xtics 1, narrow ? 16 : 4
} else {
    set xrange [0:1.03 * right]
    set xtics tick_step(2 ** ceil(log(most(right, 16) / 16.0) / log(2)), right)
}
if (top > 20 * lowest) { eval log_y } else { set yrange [0:1.1 * top] }
if (top <= 8) { set ytics 1 }
if (alone) { set key maxcolumns narrow ? 1 : 2 }

if (alone) {
    plot data index sweep[1] using 'x':'alive' with lines linecolor rgb faint linewidth 1.5, \
         for [k = 0:5] data index sweep[1] \
             using 'x':(column('limit') == k ? column('alive') : NaN) \
             with points linecolor rgb limit_hues[k + 1] pointtype limit_marks[k + 1] \
             title occurs(k) ? limit_words[k + 1] : "", \
         data index sweep[1] using 'x':'reported' \
             with points linecolor rgb ink linewidth 0.8 pointtype 6 pointsize 1.3 \
             title has_reported[1] > 0 ? "Occupancy API differs" : ""
} else {
    plot for [i = 1:layers] data index sweep[i] using 'x':'alive' \
         with linespoints linetype i title label[i]
}
