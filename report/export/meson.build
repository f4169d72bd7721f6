sources += files('csv.c', 'metric_name.c', 'prometheus.c')
