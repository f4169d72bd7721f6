# Each result's two ceilings. A single result has them named, and its two regions shaded.
ridge(i) = gflops[i] / gbps[i]
ceiling(i, x) = least(gflops[i], x * gbps[i])
left = 1. / 16; right = 1; top = 0; bottom = NaN
do for [i = 1:layers] { left = least(left, ridge(i) / 16); right = most(right, 24 * ridge(i)) }
do for [i = 1:layers] { top = most(top, gflops[i]); bottom = least(bottom, left * gbps[i]) }
corner(i, k) = k == 1 ? left : k == 2 ? ridge(i) : right
array corners[3] = [1, 2, 3]

set xlabel "FLOP per byte of main memory"
set ylabel "GFLOP/s"
set logscale x
set xtics (0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000)
eval log_y
set xrange [left:right]
set yrange [bottom / 2:3 * top]
if (layers == 1) {
    set object polygon from left, bottom / 2 to left, bottom to ridge(1), top \
        to ridge(1), bottom / 2 to left, bottom / 2 back \
        fillcolor rgb hue(1) fillstyle transparent solid 0.16 noborder
    set object rectangle from ridge(1), bottom / 2 to right, top back \
        fillcolor rgb hue(1) fillstyle transparent solid 0.06 noborder
    set label slope_words[1] at first ridge(1) / 3, top / 3 right offset -1, 0.6 textcolor rgb ink
    set label roof_words[1] at first right, top right offset 0, 0.8 textcolor rgb ink
    set label "Bound by memory" at first ridge(1), graph 0.07 right offset -1, 0 textcolor rgb muted
    set label (narrow ? "By arithmetic" : "Bound by arithmetic") at first ridge(1), graph 0.07 \
        left offset 1, 0 textcolor rgb muted
    set label ridge_words[1] at first ridge(1), top left offset 0.5, -0.9 textcolor rgb ink
}

plot for [i = 1:layers] corners using (corner(i, $1)):(ceiling(i, corner(i, $1))) \
         with lines linetype i linewidth 2.5 title layers > 1 ? label[i] : ""
