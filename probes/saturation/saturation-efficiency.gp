# Work per unit of time, as a share of a full wave's. Devices with different counts of compute
# units share an axis of waves.
alone = layers == 1
same = 1; waves = NaN
do for [i = 1:layers] {
    same = same && period[i] == period[1]
    waves = most(waves, last[i] / period[i])
}
per_wave = same ? period[1] : 1.0

set xlabel same ? "Work-groups launched" : "Waves launched (work-groups per compute unit)"
set ylabel "Efficiency (%)"
set xrange [0:waves * per_wave]
set xtics tick_step(per_wave, waves * per_wave)
set yrange [0:110]
set ytics 25
set samples 400

whole(x) = same ? ceil(x) : x
ideal(x) = x > 0 ? 100 * (x / per_wave) / ceil(x / per_wave) : 0

plot '+' using (whole($1)):(ideal(whole($1))) \
         with lines linecolor rgb muted linewidth 1 dashtype (3, 4) \
         title "If every wave takes equally long", \
     for [i = 1:layers] data index efficiency[i] using (column('waves') * per_wave):'percent' \
         with points linetype i pointsize 0.75 title alone ? "Measured" : label[i]
