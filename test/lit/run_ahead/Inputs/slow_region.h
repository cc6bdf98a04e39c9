// A region that takes long enough for anything that fails to wait for it to show.
#ifndef SLUICE_SLOW_REGION_H
#define SLUICE_SLOW_REGION_H

#include "test.h"
#include "unseen_clock.h"

#define PAUSE_US 20000

// Adds one to a cell that is present, after a pause. Returns when it was met.
static inline double slow_region(int* cell) {
  const double start = unseen_seconds();
#pragma omp target
  {
    pause_us(PAUSE_US);
    ++*cell;
  }
  return start;
}

// A GPU's clock need not run at quite the host's rate.
static inline int covers_the_pause(double seconds) { return seconds >= PAUSE_US * 0.95e-6; }

static inline int has_waited(double start) { return covers_the_pause(unseen_seconds() - start); }

#endif
