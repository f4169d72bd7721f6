# Named curves from one table, each point with its interval.
name(i, k) = word_at(first_name[i] + k - 1)
x_of(k) = column('curve') == k ? column('x') : NaN
left = NaN; right = NaN; bottom = NaN; top = NaN
do for [i = 1:layers] {
    left = least(left, first[i]); right = most(right, last[i])
    bottom = least(bottom, lowest[i]); top = most(top, highest[i])
}

set xlabel x_words[1]
set ylabel y_words[1]
set logscale x 2
span = most(right / left, 2)
set xrange [left / span ** 0.02:right * span ** 0.04]
doublings = (right > 1e5 ? 4 : right > 512 ? 2 : 1) * (narrow ? 2 : 1)
set xtics 1, 2 ** doublings
if (right > 1e5) { set for [k = 0:32:doublings] xtics add (power_label(k) 2.0 ** k) }
if (relative[1] == 1) {
    set yrange [0:1.1 * top]
    set format y '%g×'
} else {
    bottom = 10 ** floor(log10(bottom))
    eval panels > 1 && top > 100 * bottom ? log_y_decades : log_y
    set yrange [0.99 * bottom:most(10 * bottom, 1.3 * top)]
}

if (layers == 1) {
    plot for [k = 1:curve_count[1]] data index curves[1] using (x_of(k)):'y':'low':'high' \
             with yerrorbars linetype k linewidth 1 pointtype 0, \
         for [k = 1:curve_count[1]] data index curves[1] using (x_of(k)):'y' \
             with linespoints linetype k title name(1, k)
}

first_name_from(i, k) = i == layers || name(i, k) ne '' ? name(i, k) : first_name_from(i + 1, k)
panel_name(k) = first_name_from(1, k)
panel_x_words = x_words[1]
panel_y_words = y_words[1]
do for [panel = 1:panels] {
    eval open_panel
    plot for [i = 1:layers] data index curves[i] using (x_of(k)):'y':'low':'high' \
             with yerrorbars linetype i linewidth 1 pointtype 0, \
         for [i = 1:layers] data index curves[i] using (x_of(k)):'y' with linespoints linetype i, \
         for [one = 1:relative[1]] 1 with lines linecolor rgb muted linewidth 1 dashtype (3, 4)
    eval close_panel
}
