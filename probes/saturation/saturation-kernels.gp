# Each staircase, relative to its own time for one work-group.
set xlabel "Work-groups launched"
set ylabel "Time, relative to one work-group"
set xrange [0:last[1]]
set yrange [0:*]
if (period[1] >= 1) { set xtics tick_step(period[1], last[1]) }
set key maxcolumns narrow ? 1 : 2

plot data index single[1] using 'groups':'relative' with linespoints linetype 1 linewidth 4 \
         title sprintf("FMAs, work-groups of %.0f", size[1]), \
     data index double[1] using 'groups':'relative' \
         with linespoints linetype 5 linewidth 1.5 pointtype 5 pointsize 0.4 \
         title sprintf("FMAs, work-groups of %.0f", 2 * size[1]), \
     for [i = 1:known(small_size[1])] data index small[1] using 'groups':'relative' \
         with linespoints linetype 3 \
         title sprintf("FMAs, work-groups of %.0f", small_size[1]), \
     for [i = 1:known(tanh_size[1])] data index tanh_loop[1] using 'groups':'relative' \
         with linespoints linetype 4 \
         title sprintf("tanh, work-groups of %.0f", tanh_size[1])
