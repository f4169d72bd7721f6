# Time per work-item at each global size, as the driver splits it and in the best shape. Several
# results get a curve of their best each, over the number of work-items.
alone = layers == 1
left = NaN; right = NaN; bottom = NaN; top = NaN
do for [i = 1:layers] {
    left = least(left, first[i]); right = most(right, last[i])
    bottom = least(bottom, lowest[i]); top = most(top, alone ? highest[i] : highest_best[i])
}
count = places[1]
room = int(page_width / (7 * font_size))
stride = ceil(count / room)
crowded = stride > 1
name(k) = crowded ? '' : word_at(k)

set ylabel "Time per work-item (ns)"
if (top > 20 * bottom) {
    eval log_y
    set yrange [bottom / 3:3 * top]
} else {
    set yrange [0:1.2 * top]
}

if (alone) {
    set xlabel "Global size"
    set xrange [-0.5:count - 0.5]
    plot data index best[1] every stride using 'place':'ns':xtic(word_at(column('global'))) \
             with points pointtype -1, \
         data index driver[1] using 'place':'ns':'low':'high' \
             with yerrorbars linetype 2 linewidth 1 pointsize 1.1 \
             title has_driver[1] == 1 ? driver_words[1] : '', \
         data index best[1] using 'place':'ns':'low':'high' \
             with yerrorbars linetype 1 linewidth 1 pointsize 0.9 title "The best local size", \
         data index driver[1] using 'place':'ns':(name(column('local'))) \
             with labels right offset -1, 0.5 textcolor rgb hue(2), \
         data index best[1] using 'place':'ns':(name(column('local'))) \
             with labels left offset 1, 0.5 textcolor rgb hue(1)
} else {
    set xlabel "Global size (work-items)"
    set logscale x 2
    set xrange [left / 2:2 * right]
    doublings = right > (narrow ? 64 : 1024) * left ? 4 : right > 8 * left ? 2 : 1
    set xtics ('1' 1)
    set for [k = 0:39:doublings] xtics add (power_label(k) 2.0 ** k)
    plot for [i = 1:layers] data index best[i] using 'items':'ns':'low':'high' \
             with yerrorbars linetype i linewidth 1 pointtype 0, \
         for [i = 1:layers] data index best[i] using 'items':'ns' \
             with linespoints linetype i title label[i]
}
