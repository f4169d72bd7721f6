# A box for each work-group, shaded like a chessboard where its work-items are not padding.
set xlabel "Global id in x"
if (dims[1] > 1) { set ylabel "Global id in y" } else { unset ytics }
set xrange [0:width[1]]
set yrange [height[1]:dims[1] == 3 ? -width[1] / 25 : 0]
set size ratio shape[1] + (dims[1] == 3 ? 0.04 : 0)
set border 0
set tics scale 0
unset grid
set style fill empty border

middle(from, to) = (column(from) + column(to)) / 2
whole(id) = sprintf('%.0f', column(id))

plot for [dark = 0:1] data index tiles[1] \
         using (column('dark') == dark ? column('left') : NaN):'top':'left':'work_right':'top':'work_bottom' \
         with boxxyerror fillcolor rgb blue fillstyle transparent solid (dark ? 0.45 : 0.2) noborder, \
     data index edges[1] using 'x':'y':'across':'down' \
         with vectors nohead linecolor rgb muted linewidth 0.3 dashtype solid, \
     data index tiles[1] using 'left':'top':'left':'right':'top':'bottom' \
         with boxxyerror linecolor rgb ink dashtype solid linewidth (crowded[1] > 0 ? 0.3 : 1.5), \
     keyentry with boxes linecolor rgb muted linewidth 1 dashtype solid \
         title padded[1] > 0 ? "Padding: launched, but with no work to do" : "", \
     data index tiles[1] using (middle('left', 'right')):(middle('top', 'bottom')):(word_at(column('name'))) \
         with labels textcolor rgb ink, \
     data index slices[1] using 'x':'y':(word_at(column('name'))) \
         with labels left offset 0, 0.6 textcolor rgb ink, \
     data index x_ticks[1] using 'at':(NaN):xtic(whole('id')) with points, \
     data index y_ticks[1] using (NaN):'at':ytic(dims[1] > 1 ? whole('id') : '') with points
