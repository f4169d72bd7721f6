# A dot for each 1D launch. The data goes on past the range, to sizes in the millions.
set xlabel "Global size (work-items)"
set ylabel "Local size (work-items)"
set xrange [0:x_high[1]]
if (x_high[1] >= 1024) { set xtics floor(x_high[1] / (narrow ? 4 : 8)) }
set logscale y 2
set yrange [0.75:1.5 * most(2 ** y_high[1], 4)]
set ytics 1, 4

if (slow_to[1] > 0) {
    set object rectangle from graph 0, graph 0 to graph 1, first 1.3 * slow_to[1] behind \
        fillcolor rgb red fillstyle transparent solid 0.15 noborder
}

plot data index usual[1] using 'global':'local' with points linetype 1 pointsize 0.25, \
     data index slow[1] using 'global':'local' with points linetype 2 pointtype 7 pointsize 0.25, \
     keyentry with boxes linecolor rgb red fillstyle transparent solid 0.15 noborder \
         title slow_to[1] > 0 ? sprintf("Up to %.0f: slow in a large launch", slow_to[1]) : ''
