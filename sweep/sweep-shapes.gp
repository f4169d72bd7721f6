# A point for each local shape, with a colour for each global size.
set xlabel "Work-items in a work-group"
set ylabel "Time per work-item (ns)"
set logscale x 2
set logscale y
set xrange [*:1.3 * last[1]]
set xtics 1, narrow || last[1] > 1024 ? 4 : 2

plot for [k = 1:curve_count[1]] data index points[1] \
         using (column('curve') == k ? column('items') : NaN):'ns' \
         with points linetype k title word_at(first_name[1] + k - 1)
