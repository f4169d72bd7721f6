# Time per work-item at each global size, as the driver splits it and in the best shape.
count = places[1]
room = int(page_width / (7 * font_size))
stride = ceil(count / room)
crowded = stride > 1

set xlabel "Global size"
set ylabel "Time per work-item (ns)"
set xrange [-0.5:count - 0.5]
if (highest[1] > 20 * lowest[1]) {
    eval log_y
    set yrange [lowest[1] / 3:3 * highest[1]]
} else {
    set yrange [0:1.2 * highest[1]]
}
name(k) = crowded ? '' : word_at(k)

plot data index best[1] every stride using 'place':'ns':xtic(word_at(column('global'))) \
         with points pointtype -1, \
     data index driver[1] using 'place':'ns':'low':'high' \
         with yerrorbars linetype 2 linewidth 1 pointsize 1.1 \
         title has_driver[1] == 1 ? "The driver's choice" : '', \
     data index best[1] using 'place':'ns':'low':'high' \
         with yerrorbars linetype 1 linewidth 1 pointsize 0.9 title "The best local size", \
     data index driver[1] using 'place':'ns':(name(column('local'))) \
         with labels right offset -1, 0.5 textcolor rgb hue(2), \
     data index best[1] using 'place':'ns':(name(column('local'))) \
         with labels left offset 1, 0.5 textcolor rgb hue(1)
