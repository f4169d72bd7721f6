# A cell for each local shape: the darker, the faster. Sides are evenly spaced, whatever their size.
set xlabel "Local size in x"
set ylabel dims[1] == 2 ? "Local size in y" : "Local size in y times z"
set xrange [-0.6:columns[1] - 0.4]
set yrange [-0.6:rows[1] - 0.4]
set tics scale 0
set border 0
unset grid
set key maxcolumns narrow ? 2 : 3

room = page_width / (3.4 * font_size)
x_stride = int(ceil(columns[1] / room))
y_stride = int(ceil(rows[1] / 16.))
numbered = columns[1] <= room && rows[1] <= 16

in_class(k) = column('class') == k ? column('column') : NaN
figure(r) = r < 9.95 ? sprintf('%.1f', r) : sprintf('%.0f', r)
array class_titles[3] = ["Within 10% of the best", "Up to twice its time", "Slower"]
array class_tints[3] = [1.0, 0.4, 0.1]

plot data index x_sides[1] every x_stride using 'place':(0):xtic(sprintf('%.0f', column('side'))) \
         with points pointtype -1, \
     data index y_sides[1] every y_stride using (0):'place':ytic(sprintf('%.0f', column('side'))) \
         with points pointtype -1, \
     for [k = 1:3] data index cells[1] using (in_class(k)):'row':(0.47):(0.46) \
         with boxxyerror fillstyle solid class_tints[k] noborder fillcolor rgb blue \
         title class_titles[k], \
     data index cells[1] using (numbered ? in_class(1) : NaN):'row':(figure(column('relative'))) \
         with labels textcolor rgb paper, \
     for [k = 2:3] data index cells[1] \
         using (numbered ? in_class(k) : NaN):'row':(figure(column('relative'))) \
         with labels textcolor rgb ink, \
     data index cells[1] using (in_class(4)):'row' \
         with points pointtype 2 pointsize 0.9 linewidth 1.5 linecolor rgb red \
         title has_wrong[1] == 1 ? "Wrong or failed" : '', \
     data index winner[1] using 'column':'row':(0.44):(0.41) \
         with boxxyerror linecolor rgb orange linewidth 3.5 dashtype solid fillstyle empty border \
         title winner_words[1], \
     data index driver[1] using 'column':'row':(0.47):(0.46) \
         with boxxyerror linecolor rgb ink linewidth 2 dashtype solid fillstyle empty border \
         title has_driver[1] == 1 ? driver_words[1] : ''
