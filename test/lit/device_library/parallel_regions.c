// Teams of any size, their barriers and locks, nested regions, and what the routines say of them.
//
// RUN: %run %t
// RUN: env SLUICE_SHUFFLE=1 %run %t
#include "Inputs/checks.h"

enum { kRounds = 3 };

struct Shared {
  int cells[128];
  int errors, members, singles, masters, second_threads, in_critical, under_lock, under_nest_lock;
  omp_lock_t lock;
  omp_nest_lock_t nest_lock;
};

static struct Shared s;

#pragma omp begin declare target
static void require(struct Shared* shared, int holds) {
  if (!holds) add_one(&shared->errors);
}

static void nest(struct Shared* shared, int outer_thread, int outer_threads) {
#pragma omp parallel num_threads(4)
  {
    require(shared, omp_get_level() == 2 && omp_get_num_threads() == 1 && !omp_get_thread_num());
    require(shared, omp_in_parallel() == (outer_threads > 1));
    require(shared, omp_get_active_level() == (outer_threads > 1));
    require(shared, omp_get_ancestor_thread_num(1) == outer_thread);
    require(shared, omp_get_team_size(1) == outer_threads && omp_get_team_size(2) == 1);
    require(shared, omp_get_team_size(0) == 1 && omp_get_team_size(3) == -1);
#pragma omp barrier
  }
}

static void exclude(struct Shared* shared) {
#pragma omp critical
  ++shared->in_critical;
  omp_set_lock(&shared->lock);
  require(shared, !omp_test_lock(&shared->lock));
  ++shared->under_lock;
  omp_unset_lock(&shared->lock);
  omp_set_nest_lock(&shared->nest_lock);
  require(shared, omp_test_nest_lock(&shared->nest_lock) == 2);
  omp_unset_nest_lock(&shared->nest_lock);
  ++shared->under_nest_lock;
  omp_unset_nest_lock(&shared->nest_lock);
}

static void work(struct Shared* shared, int threads) {
  const int own = omp_get_thread_num();
  require(shared, omp_get_num_threads() == threads && omp_get_level() == 1);
  add_one(&shared->members);
#pragma omp single
  {
    omp_init_lock(&shared->lock);
    omp_init_nest_lock(&shared->nest_lock);
    ++shared->singles;
  }
  for (int round = 1; round <= kRounds; ++round) {
    shared->cells[own] = round;
#pragma omp barrier
    require(shared, shared->cells[threads - 1 - own] == round);
#pragma omp barrier
  }
#pragma omp masked
  shared->masters += 1 + own;
#pragma omp masked filter(1)
  shared->second_threads += own;
  nest(shared, own, threads);
  exclude(shared);
  require(shared, omp_get_thread_num() == own);
}
#pragma omp end declare target

static void check(int threads, int regions) {
  EXPECT(s.errors == 0 && s.members == threads * regions);
  EXPECT(s.singles == regions && s.masters == regions);
  EXPECT(s.second_threads == (threads > 1 ? regions : 0));
  EXPECT(s.in_critical == s.members && s.under_lock == s.members);
  EXPECT(s.under_nest_lock == s.members);
  memset(&s, 0, sizeof s);
}

static void shares_locals(int threads) {
#pragma omp target map(s)
  {
    int small = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
    int large[96][20];  // Unless the optimiser places it, it goes on the heap.
#pragma omp parallel num_threads(threads)
    {
      omp_set_lock(&lock);
      ++small;
      omp_unset_lock(&lock);
      large[omp_get_thread_num()][0] = omp_get_thread_num();
    }
    require(&s, small == threads && large[threads - 1][0] == threads - 1);
  }
  EXPECT(s.errors == 0);
}

// The optimiser can let all threads run this sequential part.
static void reverses(int threads) {
#pragma omp target teams num_teams(1) map(s)
  {
    int tile[128];
    s.masters = 1;
#pragma omp parallel num_threads(threads)
    {
      tile[omp_get_thread_num()] = omp_get_thread_num() + s.masters;
#pragma omp barrier
      s.cells[omp_get_thread_num()] = tile[threads - 1 - omp_get_thread_num()];
    }
    s.masters = s.cells[threads - 1] - 1;
  }
  EXPECT_FOR(i, threads, s.cells[i] == threads - i);
  EXPECT(s.masters == 0);
}

int main(void) {
  const int sizes[] = {1, 2, 32, 45, 96};
  for (int size = 0; size < 5; ++size) {
    const int threads = sizes[size];
#pragma omp target parallel num_threads(threads) map(s)
    work(&s, threads);
    check(threads, 1);

#pragma omp target map(s)
    {
      require(&s, !omp_in_parallel() && omp_get_level() == 0 && omp_get_num_threads() == 1);
      omp_set_num_threads(threads);
#pragma omp parallel
      {
        work(&s, threads);
        omp_set_num_threads(7);
        require(&s, omp_get_max_threads() == 7);
      }
      require(&s, omp_get_max_threads() == threads && !omp_is_initial_device());
#pragma omp parallel
      work(&s, threads);
    }
    check(threads, 2);
    shares_locals(threads);
    reverses(threads);
  }

  // A generic kernel keeps one warp for its main thread, so these leave few workers or none.
  for (int limit = 1; limit < 60; limit += 25) {
    int threads = 0;
#pragma omp target teams num_teams(1) thread_limit(limit) map(s, threads)
    {
      threads = omp_get_max_threads();
      omp_set_num_threads(threads);
#pragma omp parallel
      work(&s, threads);
    }
    EXPECT(threads >= 1 && threads <= limit);
    check(threads, 1);
  }
}
