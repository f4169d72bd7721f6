# A point for the start of each work-group.
timed = has_clock[1] > 0
unit = timed && y_high[1] >= 2000 ? 1000.0 : 1.0

set xlabel "Work-group id"
set ylabel !timed ? "Order of starting" : unit > 1 ? "Start (ms)" : "Start (µs)"
set xrange [-0.01 * x_high[1] - 0.5:1.01 * x_high[1]]
set yrange [-0.04 * y_high[1] / unit:1.06 * most(y_high[1], 1) / unit]
if (wave[1] >= 1) { set xtics tick_step(wave[1], x_high[1]) }
unset key

plot data index starts[1] using 'group':(column('start') / unit) \
     with points linetype 1 pointsize x_high[1] > 200 ? 0.35 : 0.7
