// A library without offload code.
#include "unseen_clock.h"

double library_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

// NOLINTBEGIN(readability-identifier-naming): they pass for MPI's.

// Some MPI libraries read the processor's counter, which Sluice cannot see either.
double MPI_Wtime(void) { return unseen_seconds(); }

// It has an argument in each kind of place.
double MPI_Weigh(int a, int b, int c, int d, int e, int f, int g, double h, double i) {
  const double digits[] = {a, b, c, d, e, f, g, h, i};
  double number = 0;
  for (int k = 0; k < 9; ++k) number = (10 * number) + digits[k];
  return number;
}

// NOLINTEND(readability-identifier-naming)
