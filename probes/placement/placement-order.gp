# Each work-group's two tickets.
set xlabel "Work-group id"
set ylabel "Order of starts and ends (ticket)"
set xrange [-0.5:groups[1] - 0.5]
set yrange [0:*]
size = groups[1] > 200 ? 0.25 : 0.6

plot data index tickets[1] using 'group':'start_ticket' \
         with points linetype 1 pointsize size title "Start", \
     data index tickets[1] using 'group':'end_ticket' \
         with points linetype 5 pointtype 5 pointsize size title "End"
