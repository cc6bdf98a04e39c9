// What the tests of the device library share. Their kernels record what happened, and the host
// checks it.
#pragma once

#include <string.h>

#include "test.h"

enum { kMostIterations = 1100 };

// Who ran each iteration of a loop, and how often.
struct Visits {
  int count[kMostIterations];
  int team[kMostIterations];
  int thread[kMostIterations];
  int threads[kMostIterations];
};

#pragma omp begin declare target
static inline int add_one(int* counter) { return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); }

static inline void visit(struct Visits* visits, long iteration) {
  add_one(&visits->count[iteration]);
  visits->team[iteration] = omp_get_team_num();
  visits->thread[iteration] = omp_get_thread_num();
  visits->threads[iteration] = omp_get_num_threads();
}
#pragma omp end declare target

// Each of the first `iterations` ran that often, and no other did. Clears the counts.
static inline int each_ran(struct Visits* visits, int iterations, int times) {
  int holds = 1;
  for (int i = 0; i < kMostIterations; ++i)
    holds = holds && visits->count[i] == (i < iterations ? times : 0);
  memset(visits->count, 0, sizeof visits->count);
  return holds;
}

#define EXPECT_FOR(i, count, condition) \
  for (int i = 0; i < (count); ++i) EXPECT(condition)
