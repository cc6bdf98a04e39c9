// `distribute parallel for` runs each iteration once, on the team and the thread that its schedules
// name, for every type of counter.
//
// RUN: %run %t
// RUN: env SLUICE_SHUFFLE=1 OMP_TEAMS_THREAD_LIMIT=40 %run %t
#include "Inputs/checks.h"

#define PRAGMA(text) _Pragma(#text)
#define LOOP(Counter, clauses)                                    \
  PRAGMA(omp target teams distribute parallel for map(v) clauses) \
  for (Counter i = 0; i < (Counter)n; ++i) visit(&v, (long)i);    \
  EXPECT(each_ran(&v, n, 1))

static struct Visits v;

static void by_default(int n) {
  LOOP(int, );
  LOOP(unsigned, num_teams(3));
  LOOP(long, num_teams(3) thread_limit(50));
  LOOP(unsigned long, num_teams(70) num_threads(n % 40 + 1));
  LOOP(int, num_teams(2) if (parallel : n < 0));
  EXPECT_FOR(i, n, v.threads[i] == 1);
}

static void with_dist_schedule(int n, int chunk) {
  LOOP(int, num_teams(3) dist_schedule(static, chunk));
  EXPECT_FOR(i, n, v.team[i] == i / chunk % 3 && v.thread[i] == i % chunk % v.threads[i]);
  LOOP(unsigned, num_teams(3) dist_schedule(static, 128));
  EXPECT_FOR(i, n, v.team[i] == i / 128 % 3 && v.thread[i] == i % 128 % v.threads[i]);
  LOOP(long, num_teams(3) dist_schedule(static));
  EXPECT_FOR(i, n - 1, v.team[i + 1] == v.team[i] || v.team[i + 1] == v.team[i] + 1);
}

static void with_schedule(int n, int chunk) {
  LOOP(int, num_teams(3) dist_schedule(static, 128) schedule(static, chunk));
  EXPECT_FOR(i, n, v.team[i] == i / 128 % 3 && v.thread[i] == i % 128 / chunk % v.threads[i]);
  LOOP(int, num_teams(2) schedule(static));
  LOOP(unsigned, num_teams(2) schedule(dynamic, chunk));
  LOOP(long, num_teams(2) schedule(guided));
  LOOP(int, num_teams(2) dist_schedule(static, 300) schedule(runtime));
  EXPECT_FOR(i, n, v.team[i] == i / 300 % 2);
}

#define LAST(clauses)                                                                               \
  last = -1;                                                                                        \
  PRAGMA(omp target teams distribute parallel for num_teams(3) lastprivate(last) map(last) clauses) \
  for (int i = 0; i < n; ++i) last = 2 * i;                                                         \
  EXPECT(last == 2 * (n - 1))

static void keeps_the_last(int n, int chunk) {
  int last = 0;
  LAST();
  LAST(dist_schedule(static, chunk));
  LAST(dist_schedule(static));
  LAST(schedule(static));
  LAST(schedule(dynamic, chunk));
  LAST(dist_schedule(static) schedule(guided));
}

int main(void) {
  const int lengths[] = {0, 1, 127, 128, 129, 384, 1099};
  const int chunks[] = {1, 7, 128, 500};
  for (int length = 0; length < 7; ++length) {
    const int n = lengths[length];
    by_default(n);
    for (int chunk = 0; chunk < 4; ++chunk) {
      with_dist_schedule(n, chunks[chunk]);
      with_schedule(n, chunks[chunk]);
      if (n > 0) keeps_the_last(n, chunks[chunk]);
    }
  }

  const int n = 100;
#pragma omp target teams distribute simd dist_schedule(static, 1) num_teams(7) map(v)
  for (int i = 0; i < n; ++i) ++v.count[i];
  EXPECT(each_ran(&v, n, 1));
#pragma omp target teams distribute dist_schedule(static, 3) num_teams(7) map(v)
  for (int i = 0; i < n; ++i) visit(&v, i);
  EXPECT(each_ran(&v, n, 1));
  EXPECT_FOR(i, n, v.team[i] == i / 3 % 7 && v.threads[i] == 1);
}
