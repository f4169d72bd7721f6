#include "report/plots/figure.h"

const Figure group_figures[] = {{0}};
