# One device gets a bar for each kernel. Several get a curve each, as shares of their first count.
by_registers = (sum [i = 1:layers] has_registers[i] > 0) == layers
asked = by_registers ? 'registers' : 'values'
set xlabel by_registers ? "Registers per work-item" : "Live 32-bit values per work-item"

if (layers == 1) {
    set ylabel "Resident work-groups"
    set xrange [-0.6:count[1] - 0.4]
    set yrange [0:1.12 * most(highest[1], 1)]
    set xtics scale 0
    set boxwidth 0.6
    if (highest[1] <= 8) { set ytics 1 }
    unset key
} else {
    set ylabel "Resident work-groups (% of the most)"
    set xrange [0:*]
    set yrange [0:105]
    set xtics 32
}

if (layers == 1) {
    plot data index bars[1] using 0:'alive':xtic(sprintf('%.0f', column(asked))) \
             with boxes linetype 1, \
         data index bars[1] using 0:'alive':(sprintf('%.0f%%', column('percent'))) \
             with labels offset 0, 0.7 textcolor rgb ink
} else {
    plot for [i = 1:layers] data index bars[i] using (column(asked)):'percent' \
         with linespoints linetype i title label[i]
}
