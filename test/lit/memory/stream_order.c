// A region may get memory that its predecessor on the stream still uses, but no other work may.
//
// RUN: %run %t
// RUN: env SLUICE_SHUFFLE=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t
#include "test.h"

enum { kLength = 1 << 10, kSteps = 300 };
static int wrong, keys[3], first[kLength], second[kLength];

#pragma omp begin declare target
static void keep_value_for_a_while(volatile int* scratch, int value, int* failures, long us) {
  scratch[0] = value;
  pause_us(us);
  if (scratch[0] != value) __atomic_fetch_add(failures, 1, __ATOMIC_RELAXED);
}
#pragma omp end declare target

static void use_scratch(int* scratch, int value, int* in, int* out, long us) {
#pragma omp target nowait depend(in : in[0]) depend(inout : out[0]) \
    map(alloc : scratch[0 : kLength], wrong)
  keep_value_for_a_while(scratch, value, &wrong, us);
}

// Once they are replayed, the two branches run on one queue, and yet side by side. A slow region
// without dependences comes before one of the steps, and may leave its memory to a branch.
static void fork_and_join(int steps, int slow_step) {
  static int third[kLength];
  for (int step = 0; step < steps; ++step) {
    if (step == slow_step) {
#pragma omp target nowait map(alloc : third, wrong)
      keep_value_for_a_while(third, -1, &wrong, 20000);
    }
    use_scratch(first, 2 * step, &keys[0], &keys[1], 100);
    use_scratch(second, 2 * step + 1, &keys[0], &keys[2], 100);
#pragma omp target nowait depend(in : keys[1], keys[2]) depend(out : keys[0])
    {
    }
  }
#pragma omp taskwait
}

// The blocking region finds a mapping whose memory the first region has yet to finish with.
static void share_with_other_stream(void) {
  for (int round = 0; round < 3; ++round) {
    use_scratch(first, 1, &keys[1], &keys[0], 30000);
#pragma omp target enter data nowait depend(inout : keys[0]) map(to : second)
#pragma omp target map(alloc : second)
    second[0] = 2;
#pragma omp target exit data nowait depend(inout : keys[0]) map(delete : second)
#pragma omp taskwait
  }
}

// A region's own mapping is present only while it is enqueued. The large private copy makes that
// long enough for another thread to find it.
static void share_with_other_thread(void) {
  static char large[16 << 20];
  for (int round = 0; round < 4; ++round) {
    int is_enqueued = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
      use_scratch(first, 1, &keys[1], &keys[0], 100000);
#pragma omp target nowait depend(inout : keys[0]) map(alloc : second) firstprivate(large)
      large[0] = (char)(size_t)&second[1];
      __atomic_store_n(&is_enqueued, 1, __ATOMIC_RELAXED);
    } else {
      while (!omp_target_is_present(second, omp_get_default_device()) &&
             !__atomic_load_n(&is_enqueued, __ATOMIC_RELAXED)) {
      }
#pragma omp target map(alloc : second)
      second[0] = 2;
    }
  }
}

int main(void) {
#pragma omp target data map(tofrom : wrong)
  {
    fork_and_join(kSteps, -1);
    for (int round = 0; round < 24; ++round) fork_and_join(40, 4 + (round % 4));
    share_with_other_stream();
    share_with_other_thread();
  }
  EXPECT(wrong == 0);
}
