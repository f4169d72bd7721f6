# A square for each work-item; a row of the data is a run of them within one work-group.
set xlabel "Global id in x"
set ylabel "Global id in y"
set xrange [-0.5:width[1] - 0.5]
set yrange [height[1] - 0.5:-0.5]
set xtics tick_step(8, width[1])
set ytics tick_step(8, height[1])
set border 0
unset grid

# No two work-groups that touch, even at a corner, get the same colour.
array tiles[7] = [blue, purple, green, sky, red, faint, orange]
tile(x, y) = tiles[(int(abs(x)) + 3 * int(abs(y))) % 7 + 1]
do for [x = 1:least(width[1], 128) - 1] {
    set arrow from first x - 0.5, graph 0 to first x - 0.5, graph 1 nohead front \
        linecolor rgb paper linewidth 0.6
}

plot data index runs[1] \
     using 'x_from':'y':(column('x_from') - 0.5):(column('x_to') + 0.5):(column('y') - 0.47): \
           (column('y') + 0.47):(tile(column('group_x'), column('group_y'))) \
     with boxxyerror linecolor rgb variable
