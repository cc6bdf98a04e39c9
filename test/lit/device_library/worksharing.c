// Every schedule of a worksharing loop, in teams of any size: in a kernel whose threads all start
// at once, in one with a main thread, and in a nested region.
//
// RUN: %run %t
// RUN: env SLUICE_SHUFFLE=1 %run %t
#include "Inputs/checks.h"

enum Schedule {
  kDefault,
  kEven,
  kChunked,
  kDynamic,
  kGuided,
  kRuntime,
  kAuto,
  kOrderedEven,
  kOrderedChunked,
  kOrderedDynamic,
  kSchedules
};
enum { kChunk = 3 };

struct Results {
  struct Visits visits[kSchedules];
  int last[kSchedules];
  int turns[kSchedules];
  int out_of_turn;
  int sections[3];
};

static struct Results r;

#define PRAGMA(text) _Pragma(#text)
#define LOOP(which, clauses) \
  PRAGMA(omp for clauses)    \
  for (int i = 0; i < n; ++i) visit(&results->visits[which], i)
#define ORDERED_LOOP(which, clauses)                          \
  PRAGMA(omp for ordered clauses)                             \
  for (int i = 0; i < n; ++i) {                               \
    visit(&results->visits[which], i);                        \
    PRAGMA(omp ordered)                                       \
    results->out_of_turn |= results->turns[which]++ % n != i; \
  }

#pragma omp begin declare target
static void run_loops(struct Results* results, int n) {
  LOOP(kDefault, nowait);
  LOOP(kEven, schedule(static));
  LOOP(kChunked, schedule(static, kChunk));
  LOOP(kDynamic, schedule(dynamic, kChunk) nowait);
  LOOP(kGuided, schedule(guided, kChunk) nowait);
  LOOP(kRuntime, schedule(runtime));
  LOOP(kAuto, schedule(auto));
}

static void run_all(struct Results* results, int n) {
  run_loops(results, n);
  ORDERED_LOOP(kOrderedEven, schedule(static));
  ORDERED_LOOP(kOrderedChunked, schedule(static, kChunk));
  ORDERED_LOOP(kOrderedDynamic, schedule(dynamic));
#pragma omp sections
  {
    add_one(&results->sections[0]);
#pragma omp section
    add_one(&results->sections[1]);
#pragma omp section
    add_one(&results->sections[2]);
  }
}
#pragma omp end declare target

static void check(int n, int threads) {
  for (int which = 0; which < kSchedules; ++which) EXPECT(each_ran(&r.visits[which], n, 1));
  EXPECT_FOR(i, n, r.visits[kDefault].threads[i] == threads);
  EXPECT_FOR(i, n, r.visits[kChunked].thread[i] == i / kChunk % threads);
  EXPECT_FOR(i, n, r.visits[kOrderedChunked].thread[i] == i / kChunk % threads);
  EXPECT_FOR(i, n, r.visits[kOrderedEven].thread[i] == r.visits[kEven].thread[i]);
  EXPECT_FOR(i, n - 1, r.visits[kEven].thread[i] <= r.visits[kEven].thread[i + 1]);
  EXPECT_FOR(i, n, r.visits[kDynamic].thread[i] == r.visits[kDynamic].thread[i - (i % kChunk)]);
  EXPECT(!r.out_of_turn && r.sections[0] == 1 && r.sections[1] == 1 && r.sections[2] == 1);
  memset(&r, 0, sizeof r);
}

static void keeps_the_last(int n) {
#pragma omp target map(r)
  {
    int last = -1;
#pragma omp parallel for lastprivate(last)
    for (int i = 0; i < n; ++i) last = i;
    r.last[kDefault] = last;
#pragma omp parallel for lastprivate(last) schedule(static)
    for (int i = 0; i < n; ++i) last = i + 1;
    r.last[kEven] = last;
#pragma omp parallel for lastprivate(last) schedule(dynamic, kChunk)
    for (int i = 0; i < n; ++i) last = i + 2;
    r.last[kDynamic] = last;
  }
  EXPECT(r.last[kDefault] == n - 1 && r.last[kEven] == n && r.last[kDynamic] == n + 1);
}

int main(void) {
  const int sizes[] = {1, 2, 33, 64};
  for (int size = 0; size < 4; ++size) {
    for (int n = 1; n < 300; n = (n * 9) + 5) {
      const int threads = sizes[size];
#pragma omp target parallel num_threads(threads) map(r)
      run_all(&r, n);
      check(n, threads);

#pragma omp target map(r)
      {
        omp_set_schedule(omp_sched_static, 5);
#pragma omp parallel num_threads(threads)
        run_all(&r, n);
      }
      EXPECT_FOR(i, n, r.visits[kRuntime].thread[i] == i / 5 % threads);
      check(n, threads);
      keeps_the_last(n);
    }
  }

#pragma omp target map(r)
  run_all(&r, 10);
  check(10, 1);

#pragma omp target parallel for schedule(dynamic) num_threads(8) map(r)
  for (int outer = 0; outer < 20; ++outer) {
#pragma omp parallel
    run_loops(&r, 10);
  }
  for (int which = 0; which <= kAuto; ++which) EXPECT(each_ran(&r.visits[which], 10, 20));
}
