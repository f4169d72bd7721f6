#include "report/plots/figure.h"

const Figure transfer_figures[] = {{0}};
