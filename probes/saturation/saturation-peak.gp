# The rate at each vector width: bars for one device, and a line each for several.
highest = NaN; lowest = NaN; left = 0
do for [i = 1:layers] {
    highest = most(highest, best[i]); lowest = least(lowest, best[i]); left = least(left, first[i])
}
unit = lowest >= 1e4 ? 1e3 : 1.0

set xlabel "Type of the kernel's variables"
set ylabel unit > 1 ? "Rate (TFLOP/s)" : "Rate (GFLOP/s)"
set xrange [left - 0.6:4.6]
if (highest > 20 * lowest) { eval log_y } else { set yrange [0:1.12 * highest / unit] }
set boxwidth 0.6

if (layers == 1) {
    plot data index rates[1] using 1:($2 / unit):xtic(word_at($3)) with boxes linetype 1, \
         data index rates[1] \
             using 1:($2 / unit):(sprintf(highest / unit < 100 ? '%.1f' : '%.0f', $2 / unit)) \
             with labels offset 0, 0.6 textcolor rgb ink
} else {
    plot for [i = 1:layers] data index rates[i] using 1:($2 / unit):xtic(word_at($3)) \
         with linespoints linetype i title label[i]
}
