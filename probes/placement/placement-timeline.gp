# A box for each work-group, with a sliver of paper around it.
timed = has_clock[1] > 0
unit = timed && x_high[1] >= 2000 ? 1000.0 : 1.0
gap = x_high[1] / 400.0

set xlabel !timed ? "Order of starts and ends" : unit > 1 ? "Time (ms)" : "Time (µs)"
set ylabel has_units[1] > 0 ? "Compute unit id" : "Slot (no compute unit ids)"
set xrange [0:1.01 * x_high[1] / unit]
set yrange [rows[1] - 0.5:-0.5 - rows[1] / 11.0]
set ytics scale 0
set border 1
unset grid
unset key

left(x) = (x + gap) / unit
right(x) = (x - gap) / unit
inset(from, to) = from + 0.08 * (to - from)

plot for [tail = 0:1] data index bars[1] \
         using (column('is_tail') == tail ? left(column('start')) : NaN):'top': \
               (left(column('start'))):(right(column('end'))): \
               (inset(column('bottom'), column('top'))):(inset(column('top'), column('bottom'))) \
         with boxxyerror linecolor rgb (tail ? orange : blue), \
     data index names[1] using (0):'place':ytic(sprintf('%.0f', column('unit'))) \
         with points pointtype -1, \
     for [i = 1:timed] data index waves[1] \
         using (column('middle') / unit):(-0.5 - rows[1] / 22.0):(word_at(column('words'))) \
         with labels font sprintf(',%.1f', (narrow ? 0.7 : 1) * font_size) textcolor rgb ink
