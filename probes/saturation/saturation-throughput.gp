# Throughput against the global size.
alone = layers == 1
highest = NaN; lowest = NaN; left = NaN; right = NaN
do for [i = 1:layers] {
    highest = most(highest, best[i]); lowest = least(lowest, best[i])
    left = least(left, first[i]); right = most(right, last[i])
}
unit = lowest >= 1e4 ? 1e3 : 1.0

set xlabel "Global size (work-items)"
set ylabel unit > 1 ? "Throughput (TFLOP/s)" : "Throughput (GFLOP/s)"
set logscale x 2
set xrange [left / 1.3:right * 1.3]
if (highest > 20 * lowest) { eval log_y } else { set yrange [0:*] }

# One tick stands at the size that the title names.
factor = narrow ? 16 : 4
anchor = known(mark(level_at[1])) ? level_at[1] : 1
set xtics anchor / factor ** 8.0, factor

plot data index rates[1] using (mark(level_at[1])):(1) every ::0::0 axes x1y2 \
         with impulses linecolor rgb faint linewidth 6 notitle, \
     for [i = 1:layers] data index rates[i] using 1:($2 / unit):($3 / unit):($4 / unit) \
         with yerrorbars linetype i linewidth 1 pointtype 0 noautoscale notitle, \
     for [i = 1:layers] data index rates[i] using 1:($2 / unit) \
         with linespoints linetype i title alone ? '' : label[i]
