# The time as split over the time when padded, with its interval.
alone = layers == 1
highest = 1.5; left = smallest[1]; right = 64
do for [i = 1:layers] {
    highest = most(highest, worst[i]); left = least(left, smallest[i]); right = most(right, largest[i])
}

set xlabel "Chosen local size (work-items)"
set ylabel "Time, relative to padded"
set logscale x 2
set xrange [most(0.75, left / 5):(left == right ? 5 : 1.4) * right]
if (narrow && right > 64) { set xtics 1, 4 }
set yrange [0:1.15 * highest]
set format y '%g×'

plot 1 with lines linecolor rgb muted linewidth 1 dashtype (3, 4) title "As fast as padded", \
     for [i = 1:layers] data index price[i] using 'local':'slowdown':'low':'high' \
         with yerrorbars linetype i linewidth 1 pointtype 0 noautoscale notitle, \
     for [i = 1:layers] data index price[i] using 'local':'slowdown' \
         with linespoints linetype i pointsize 0.8 title alone ? "As split" : label[i], \
     data index price[1] \
         using 'local':(alone ? column('high') : NaN): \
               (sprintf(column('slowdown') < 10 ? '%.2f×' : '%.1f×', column('slowdown'))) \
         with labels offset 1.2, 0.8 textcolor rgb ink
