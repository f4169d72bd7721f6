# Throughput against the global size.
alone = layers == 1
highest = NaN; lowest = NaN; left = NaN; right = NaN
do for [i = 1:layers] {
    highest = most(highest, best[i]); lowest = least(lowest, best[i])
    left = least(left, first[i]); right = most(right, last[i])
}

set xlabel "Global size (work-items)"
set ylabel "Throughput (GFLOP/s)"
set logscale x 2
set xrange [left / 1.3:right * 1.3]
if (!alone || narrow) { set xtics 1, narrow ? 16 : 4 }
if (highest > 20 * lowest) { set logscale y } else { set yrange [0:*] }

plot data index rates[1] using (mark(level_at[1])):(1) every ::0::0 axes x1y2 \
         with impulses linecolor rgb faint linewidth 6 \
         title mark_title("Levels off", level_at[1]), \
     for [i = 1:layers] data index rates[i] using 'global':'gflops':'low':'high' \
         with yerrorbars linetype i linewidth 1 pointtype 0 noautoscale notitle, \
     for [i = 1:layers] data index rates[i] using 'global':'gflops' \
         with linespoints linetype i title alone ? "Median throughput" : label[i]
