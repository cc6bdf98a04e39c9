#ifndef SLUICE_TEST_ROUND_TRIPS_H
#define SLUICE_TEST_ROUND_TRIPS_H

#include "test.h"

enum { kSmall = 100, kLarge = 1000000 };

// Takes a small and a large part of v[0 : kLarge] to the device and back, blocking and deferred.
static inline void make_round_trips(int* v) {
  for (int i = 0; i < kLarge; ++i) v[i] = i;
  for (int n = kSmall; n <= kLarge; n += kLarge - kSmall) {
#pragma omp target teams distribute parallel for map(tofrom : v[0 : n])
    for (int i = 0; i < n; ++i) v[i] += 1;
#pragma omp target teams distribute parallel for map(tofrom : v[0 : n]) nowait
    for (int i = 0; i < n; ++i) v[i] += 2;
#pragma omp taskwait
  }
  for (int i = 0; i < kLarge; ++i) EXPECT(v[i] == i + (i < kSmall ? 6 : 3));
}

#endif
