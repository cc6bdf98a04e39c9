// Makes every kind of call of a back end, and prints "right" if all results are. It asks for
// library handles only if it has an argument.
#include <sluice/sluice.h>
#include <string.h>

#include "test.h"

enum { kLarge = 100000 };
int scale = 1;
#pragma omp declare target enter(scale)

static void increment(void* x) { ++*(int*)x; }

static int large[kLarge], pinned[1024];

static void replayed_loop(void) {
  enum { kSteps = 300 };
  int steps = 0;
#pragma omp target data map(tofrom : steps)
  {
    for (int step = 0; step < kSteps; ++step) {
#pragma omp target nowait depend(inout : steps) map(alloc : steps)
      ++steps;
    }
#pragma omp taskwait
  }
  EXPECT(steps == kSteps);
}

int main(int argc, char** argv) {
  int a = 1, b = 2, sum = 0, foreign = 0;
  const int device = omp_get_default_device();
  llvm_omp_target_lock_mem(pinned, sizeof pinned, device);
  scale = 10;
#pragma omp target update to(scale)
#pragma omp target data map(tofrom : a, b)
  for (int round = 0; round < 2; ++round) {
#pragma omp target nowait depend(inout : a) map(alloc : a)
    {
      pause_us(20000);
      a *= scale;
    }
#pragma omp target nowait map(tofrom : large, pinned)
    ++large[kLarge - 1], ++pinned[0];
#pragma omp target nowait depend(inout : b) map(alloc : b)
    {
      pause_us(20000);
      b += 2 * (round + 1);
    }
#pragma omp target nowait depend(in : a, b) depend(inout : sum) map(alloc : a, b) map(tofrom : sum)
    sum += a + b;
#pragma omp task depend(inout : sum) shared(sum)
    sum *= 2;
#pragma omp taskwait
  }
  EXPECT(a == 100 && b == 8 && sum == 272 && large[kLarge - 1] == 2 && pinned[0] == 2);

  int* const raw = omp_target_alloc(sizeof(int), device);
  if (raw) {
    omp_target_memset(raw, 1, sizeof(int), device);
    omp_target_memcpy(&a, raw, sizeof(int), 0, 0, omp_get_initial_device(), device);
    EXPECT(a == 0x01010101);
    omp_target_free(raw, device);
  }

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  // Another thread's task, so that a construct that finds no gate can wait for it.
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : foreign) shared(foreign)
    {
      pause_us(20000);
      foreign = 5;
    }
#pragma omp interop use(object) nowait depend(inout : foreign)
    if (sluice_enqueue_host_function(object, increment, &foreign) != SLUICE_SUCCESS) {
      // The failure was reported to the caller, who can do the work another way.
#pragma omp interop use(object)
      increment(&foreign);
    }
#pragma omp interop use(object) nowait depend(inout : foreign)
  }
  EXPECT(foreign == 6);
  if (argc > 1) {
    EXPECT(sluice_cublas(object) || strstr(sluice_last_error(), "injected fault"));
    EXPECT(sluice_cusolver(object) || strstr(sluice_last_error(), "injected fault"));
  }
#pragma omp interop destroy(object)
  replayed_loop();
  llvm_omp_target_unlock_mem(pinned, device);
  puts("right");
}
