# A box for each work-group. A sliver is left at each end, and between rows where there is room.
timed = has_clock[1] > 0
unit = timed && last[1] >= 2000 ? 1000.0 : 1.0
gap = timed ? last[1] / 600.0 : 0
inset = rows[1] > 48 ? 0 : 0.06

set xlabel !timed ? "Order of starts and ends (ticket)" : unit > 1 ? "Time (ms)" : "Time (µs)"
set ylabel has_units[1] > 0 ? "Compute unit, in the order of ids" : "Lane (no unit ids)"
set xrange [0:1.01 * last[1] / unit]
set yrange [rows[1] - 0.5:-0.5]
set ytics tick_step(rows[1] > 48 ? 4 : 1, rows[1])
unset grid

left(x) = (x + gap) / unit
right(x) = (x - gap) / unit
lower(b, t) = b + inset * (t - b)
upper(b, t) = t - inset * (t - b)

plot for [odd = 0:(has_waves[1] > 0 ? 1 : -1)] data index waves[1] \
         using (column('odd') == odd ? left(column('start')) : NaN):'top': \
               (left(column('start'))):(right(column('end'))): \
               (lower(column('bottom'), column('top'))):(upper(column('bottom'), column('top'))) \
         with boxxyerror linecolor rgb (odd ? sky : blue) \
         title odd ? "Every other wave" : "Full wave", \
     for [i = 1:(has_tail[1] > 0)] data index tail[1] \
         using (left(column('start'))):'top':(left(column('start'))):(right(column('end'))): \
               (lower(column('bottom'), column('top'))):(upper(column('bottom'), column('top'))) \
         with boxxyerror linecolor rgb orange title "Tail"
