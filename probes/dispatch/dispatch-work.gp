# The measured time for a work-group. A single result's lies over its two lower bounds, each of
# which is named where it lies.
alone = layers == 1
left = NaN; right = NaN; bottom = NaN; top = NaN
do for [i = 1:layers] {
    left = least(left, first[i]); right = most(right, last[i])
    bottom = least(bottom, start_ns[i]); top = most(top, longest_ns[i])
}
arithmetic_ns(fmas) = start_ns[1] * fmas / break_even[1]

set xlabel "FMAs in a work-group"
set ylabel "Device time per work-group (ns)"
set logscale x 2
set logscale y 2
set xtics 1, right > 1e4 * left || narrow && !alone ? 16 : 4
set ytics 4**-5, 4
set xrange [left / 3:1.5 * right]
set yrange [bottom / (alone ? 4 : 2):2 * top]

if (alone) {
    set label "Starting it" at first 1.4 * right, start_ns[1] right offset 0, 0.7 textcolor rgb ink
    set label "Its arithmetic" at first break_even[1] / 2.5, start_ns[1] / 2.5 left offset 2.5, 0 \
        textcolor rgb ink
    plot start_ns[1] with lines linecolor rgb muted linewidth 1.5 dashtype (5, 4), \
         arithmetic_ns(x) with lines linecolor rgb muted linewidth 1.5 noautoscale, \
         data index work[1] using 'fmas':'time_ns' with points linetype 1 pointsize 0.9
} else {
    plot for [i = 1:layers] data index work[i] using 'fmas':'time_ns' \
         with linespoints linetype i title label[i]
}
