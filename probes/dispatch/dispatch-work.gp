# The measured time for a work-group, over its two lower bounds. Each line is named where it lies.
left = first[1] / 3
arithmetic_ns(fmas) = start_ns[1] * fmas / break_even[1]

set xlabel "FMAs in a work-group"
set ylabel "Device time per work-group (ns)"
set logscale x 2
set logscale y 2
set xtics 1, 4
set ytics 4**-5, 4
set xrange [left:1.5 * last[1]]
set yrange [start_ns[1] / 4:2 * longest_ns[1]]
set label "Starting it" at first 1.4 * last[1], start_ns[1] right offset 0, 0.7 textcolor rgb ink
set label "Its arithmetic" at first break_even[1] / 2.5, start_ns[1] / 2.5 left offset 2.5, 0 \
    textcolor rgb ink

plot start_ns[1] with lines linecolor rgb muted linewidth 1.5 dashtype (5, 4), \
     arithmetic_ns(x) with lines linecolor rgb muted linewidth 1.5 noautoscale, \
     data index work[1] using 'fmas':'time_ns' with points linetype 1 pointsize 0.9
