# A bar for each kernel, from its start to its end, in the order of their starts.
set xlabel timed[1] == 1 ? "Time since the first kernel started (ms)" : "Order of starts and ends"
set ylabel "Kernels, in the order that they started"
set xrange [0:1.02 * last[1]]
set yrange [kernels[1]:0]
set ytics tick_step(kernels[1] > 32 ? 32 : 1, kernels[1])

plot data index spans[1] \
         using 'from':'place':'from':'to':'place':(column('place') + 1):(hue(column('late') + 1)) \
         with boxxyerror linecolor rgb variable, \
     keyentry with boxes linecolor rgb hue(1) title "Started before any had ended", \
     keyentry with boxes linecolor rgb hue(2) title "Had to wait for room"
