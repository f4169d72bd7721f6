# The rate at each vector width: bars for one device, and a line each for several.
highest = NaN; lowest = NaN
do for [i = 1:layers] { highest = most(highest, best[i]); lowest = least(lowest, best[i]) }
place(width) = log(width) / log(2)
type(width) = width == 1 ? 'float' : sprintf('float%.0f', width)

set xlabel "Type of the kernel's variables"
set ylabel "Rate (GFLOP/s)"
set xrange [-0.6:4.6]
if (highest > 20 * lowest) { set logscale y } else { set yrange [0:1.12 * highest] }
set boxwidth 0.6

if (layers == 1) {
    plot data index rates[1] using (place($1)):'gflops':xtic(type($1)) with boxes linetype 1, \
         data index rates[1] \
             using (place($1)):'gflops':(sprintf(highest < 100 ? '%.1f' : '%.0f', $2)) \
             with labels offset 0, 0.6 textcolor rgb ink
} else {
    plot for [i = 1:layers] data index rates[i] using (place($1)):'gflops':xtic(type($1)) \
         with linespoints linetype i title label[i]
}
