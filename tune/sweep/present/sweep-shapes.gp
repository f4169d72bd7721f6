# A point for each right launch, by its time over the best. The wrong ones have a strip on top.
set xlabel "Work-items in a work-group"
set ylabel "Time, relative to the best"
set logscale xy 2
set xrange [first[1] / 1.5:1.5 * last[1]]
set xtics 1, narrow || last[1] > 1024 * first[1] ? 4 : 2

# In doublings above the best.
span = most(log(most(worst[1], driver_time[1])) / log(2), 0.5)
strip = 2 ** (1.2 * span)
set yrange [2 ** (-0.17 * span):2 ** ((has_wrong[1] == 1 ? 1.29 : 1.1) * span)]
set ytics ("1×" 1)
if (span < 1.2) { set ytics add ("1.1×" 1.1, "1.25×" 1.25) }
if (span > 0.6 && span < 2.5) { set ytics add ("1.5×" 1.5) }
step = int(ceil(span / 6))
do for [k = step:int(1.08 * span):step] { set ytics add (sprintf("%.0f×", 2. ** k) 2. ** k) }
if (has_wrong[1] == 1) {
    set object rectangle from graph 0, first 2 ** (1.11 * span) to graph 1, graph 1 \
        behind fillcolor rgb shade fillstyle solid noborder
    set ytics add ("no time" strip)
}

plot data index points[1] using 'items':'relative' \
         with points pointtype 6 pointsize 0.6 linecolor rgb muted \
         title has_others[1] == 1 ? "Other launches" : '', \
     data index fastest[1] using 'items':'relative' \
         with linespoints linetype 1 title "The fastest of its size", \
     data index driver[1] using 'items':'relative' \
         with points pointtype 4 pointsize 1.4 linewidth 2 linecolor rgb ink \
         title known(driver_time[1]) ? "The driver's choice" : '', \
     data index wrong[1] using 'items':(strip) \
         with points pointtype 2 pointsize 0.9 linewidth 1.5 linecolor rgb red \
         title has_wrong[1] == 1 ? "Wrong or failed" : '', \
     data index points[1] every ::0::0 using 'items':'relative':(best[1]) \
         with labels center offset 0, -0.9 textcolor rgb ink
