# A bar for each kernel, from its start to its end, in the order of their starts.
set xlabel timed[1] == 1 ? "Time since the first kernel started (ms)" : "Order of starts and ends"
set ylabel "Kernel, in order of starting"
set xrange [0:1.02 * x_high[1]]
set yrange [y_high[1]:0]
set ytics tick_step(y_high[1] > 32 ? 32 : y_high[1] > 8 ? 2 : 1, y_high[1])
gap = y_high[1] > 32 ? 0 : 0.12

if (known(at_once[1])) {
    set arrow from graph 0, first at_once[1] to graph 1, first at_once[1] nohead front \
        linecolor rgb ink linewidth 1 dashtype (3, 4)
    set label sprintf("%.0f at once", at_once[1]) at graph 0, first at_once[1] left front \
        offset 0.8, -0.8 textcolor rgb ink
}

plot data index spans[1] \
         using 'from':'place':'from':'to':(column('place') + gap):(column('place') + 1 - gap):(column('late') == 1 ? ink : sky) \
         with boxxyerror linecolor rgb variable, \
     keyentry with boxes linecolor rgb sky title "Running together", \
     keyentry with boxes linecolor rgb ink title "Started after one had ended"
