# A point for each right launch, by its time over the best, in the colour of its macros. The wrong
# ones have a strip on top. Of several results, only the fastest launch of each size is drawn.
alone = layers == 1
left = NaN; right = NaN; top = alone ? most(worst[1], driver_time[1]) : NaN
do for [i = 1:layers] {
    left = least(left, first[i]); right = most(right, last[i]); top = most(top, worst_of_fastest[i])
}
with_strip = alone && has_wrong[1] == 1
tuned = sets[1] > 1
in_set(k) = column('set') == k ? column('items') : NaN

set xlabel "Work-items in a work-group"
set ylabel alone ? "Time, relative to the best" : "Time, relative to each one's best"
set logscale xy 2
set xrange [left / 1.5:1.5 * right]
set xtics 1, narrow || right > 1024 * left ? 4 : 2

# In doublings above the best.
span = most(log(top) / log(2), 0.5)
strip = 2 ** (1.2 * span)
set yrange [2 ** (-0.17 * span):2 ** ((with_strip ? 1.29 : 1.1) * span)]
set ytics ("1×" 1)
if (span < 1.2) { set ytics add ("1.1×" 1.1, "1.25×" 1.25) }
if (span > 0.6 && span < 2.5) { set ytics add ("1.5×" 1.5) }
step = int(ceil(span / 6))
do for [k = step:int(1.08 * span):step] { set ytics add (sprintf("%.0f×", 2. ** k) 2. ** k) }
if (with_strip) {
    set object rectangle from graph 0, first 2 ** (1.11 * span) to graph 1, graph 1 \
        behind fillcolor rgb shade fillstyle solid noborder
    set ytics add ("no time" strip)
}

if (alone) {
    # A long name of the best launch is turned towards the middle. Capitals need room in the key.
    set label 100 best[1] at first best_items[1], 1 center offset 0, -0.9 textcolor rgb ink
    if (strlen(best[1]) > 10 && best_items[1] ** 2 > left * right) {
        set label 100 right offset 2, -0.9
    }
    if (strlen(best[1]) > 10 && best_items[1] ** 2 <= left * right) {
        set label 100 left offset -2, -0.9
    }
    if (tuned) { set key width 0.25 * set_letters[1] }

    plot data index points[1] using (tuned ? in_set(0) : column('items')):'relative' \
             with points pointtype 6 pointsize 0.6 linecolor rgb muted \
             title !tuned && has_others[1] == 1 ? "Other launches" \
                 : has_other_sets[1] == 1 ? "Other macros" : '', \
         for [k = 1:tuned * sets[1]] data index points[1] using (in_set(k)):'relative' \
             with points linetype k linewidth 1 pointsize 0.35, \
         for [k = 1:sets[1]] data index curves[1] using (in_set(k)):'relative' \
             with linespoints linetype k \
             title tuned ? word_at(first_set_name[1] + k - 1) : "The fastest of its size", \
         data index driver[1] using 'items':'relative' \
             with points pointtype 4 pointsize 1.4 linewidth 2 linecolor rgb ink \
             title known(driver_time[1]) ? driver_words[1] : '', \
         data index wrong[1] using 'items':(strip) \
             with points pointtype 2 pointsize 0.9 linewidth 1.5 linecolor rgb red \
             title with_strip ? "Wrong or failed" : ''
} else {
    plot for [i = 1:layers] data index curves[i] using (in_set(0)):'relative' \
         with linespoints linetype i title label[i]
}
