# The program's kernels, as circles whose area is their time, over the measured curves.
array kind_names[5] = ["Badly sized", "Too short", "Cannot tell", "Shared the GPU", "Fine"]
array kind_hues[5] = [red, olive, purple, muted, green]
has_kind(k) = int(kinds[1] / 2 ** k) % 2 == 1
x_of(k) = column('kind') == k ? column('groups') : NaN
diameter(time) = most((narrow ? 3.5 : 6) * sqrt(time), 0.6)

set xlabel "Work-groups in a launch"
set ylabel "Share of the peak"
set logscale x 2
set xrange [0.6:2.5 * most_groups[1]]
doublings = (most_groups[1] > 1e4 ? 2 : 1) * (narrow ? 2 : 1)
set xtics 1, 2 ** doublings
set for [k = 0:40:doublings] xtics add (k < 40 ? power_label(k) : '' 2.0 ** k)
set yrange [-8:112]
set ytics 0, 25, 100
set format y '%g%%'
set key maxcolumns narrow ? 1 : 3

plot data index stairs[1] using 'groups':(100 * column('share')) with lines \
         linecolor rgb blue linewidth 2 dashtype solid \
         title sprintf("Arithmetic, work-groups of %.0f", usual_size[1]), \
     data index small_stairs[1] using 'groups':(100 * column('share')) with lines \
         linecolor rgb sky linewidth 2 dashtype 2 \
         title known(small_size[1]) ? sprintf("Arithmetic, work-groups of %.0f", small_size[1]) : '', \
     data index reads[1] using 'groups':(100 * column('share')) with lines \
         linecolor rgb muted linewidth 2 dashtype 4 title "Reading memory, widest loads", \
     for [k = 5:1:-1] data index kernels[1] \
         using (x_of(k)):(100 * column('share')):(diameter(column('time'))) \
         with points pointtype 7 pointsize variable linecolor rgb kind_hues[k] + 0x80000000 notitle, \
     for [k = 1:5] keyentry with points pointtype 7 pointsize 1.3 \
         linecolor rgb kind_hues[k] + 0x80000000 title has_kind(k) ? kind_names[k] : '', \
     data index numbers[1] using 'groups':(100 * column('share')):(sprintf('%.0f', column('number'))) \
         with labels offset 0, 0.9 textcolor rgb ink notitle
