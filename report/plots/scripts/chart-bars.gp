# A row for each finding that a result has, with a bar for each result and a line for its interval.
right = NaN
do for [i = 1:layers] { right = most(right, longest[i]) }
half = (layers > 1 ? 0.42 : 0.35) / layers
shown(row) = (sum [k = 1:layers] wanted[k][int(row) + 1:int(row) + 1] eq '1') > 0
rows_before(row) = sum [r = 0:int(row) - 1] shown(r)
place(row) = shown(row) ? rows_before(row) : -9 # off the graph: gnuplot 5.4 labels NaN as 0
middle(i) = place(column('row')) + (2 * i - 1 - layers) * half
with_notes = layers <= 4
note_at(x) = x > 0.75 * ideal[1] ? most(x, mark(ideal[1])) : x

set xlabel x_words[1]
set xrange [0:(narrow ? 1.45 : 1.2) * right]
set yrange [rows_before(rows[1]) - 0.5:-0.5]
decade = 10.0 ** floor(log10(right))
if (narrow) { set xtics decade * (right > 5 * decade ? 5 : right > 2 * decade ? 2 : 1) }
if (right > 1e6) { set format x right < 5e6 ? '%.1s%c' : '%.0s%c' } # ticks may fall between millions
set ytics scale 0 textcolor rgb ink
unset grid
set grid xtics back linetype 1 linecolor rgb shade linewidth 1

# The bars' names push the graph to the right, and the key with it.
if (layers > 1) { set key above right }

plot for [i = 1:layers] data index bars[i] \
         using 'value':(middle(i)):(0):'value':(middle(i) - 0.9 * half):(middle(i) + 0.9 * half) \
         with boxxyerror linecolor rgb hue(i) linewidth 1 dashtype solid fillstyle solid tint(i) border \
         title layers > 1 ? label[i] : '', \
     for [i = 1:layers] data index bars[i] using 'value':(middle(i)):'low':'high' \
         with xerrorbars linecolor rgb ink linewidth 1 pointtype -1, \
     data index bars[1] using (mark(ideal[1])):(1) every ::0::0 axes x1y2 \
         with impulses linecolor rgb muted linewidth 1.5 dashtype (3, 4) \
         title mark_title("Ideal", ideal[1]), \
     for [i = 1:(with_notes ? layers : 0)] data index bars[i] \
         using (note_at(column('high'))):(middle(i)):(word_at(column('note'))) \
         with labels left offset 0.5, 0 textcolor rgb ink, \
     data index bars[1] using (0):(place(column('row'))):ytic(word_at(column('name'))) \
         with points pointtype -1
