// A task reduction is combined only after the regions that take part in it. Clang maps the original
// variable for those, so they have to take turns, on one device or on several.
//
// RUN: %several %run %t
// RUN: env OMP_TARGET_OFFLOAD=disabled %run %t on_host
#include "test.h"

enum { kRegions = 12 };

static void reduce(int threads, int devices) {
  int x = 0, token = 0;
#pragma omp parallel num_threads(threads)
#pragma omp single
  {
#pragma omp target nowait depend(out : token) map(tofrom : token)
    pause_us(5000), token = 1;
#pragma omp taskgroup task_reduction(+ : x)
    for (int k = 0; k < kRegions; ++k) {
#pragma omp target nowait in_reduction(+ : x) device(k % devices) depend(in : token)
      {
        const int before = *(volatile int*)&x;
        pause_us(1000);
        x = before + 100;
      }
#pragma omp task in_reduction(+ : x)
      x += 1;
    }
  }
  EXPECT(x == kRegions * 101);
}

static void reduce_with_blocking_regions(int devices) {
  int x = 0;
#pragma omp parallel num_threads(4)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : x)
  {
    for (int k = 0; k < kRegions; ++k) {
#pragma omp task shared(x)
#pragma omp target in_reduction(+ : x) device(k % devices)
      {
        const int before = *(volatile int*)&x;
        pause_us(1000);
        x = before + 1;
      }
    }
    // These tasks read a variable of clang's whose life ends before the taskgroup's own wait.
#pragma omp taskwait
  }
  EXPECT(x == kRegions);
}

int main(int argc, char** argv) {
  if (argc > 1) {
    for (int threads = 1; threads <= 4; threads *= 2) reduce(threads, 1);
    return 0;
  }
  for (int devices = 1; devices <= 3; devices += 2) {
    for (int threads = 1; threads <= 4; threads *= 2) reduce(threads, devices);
    reduce_with_blocking_regions(devices);
  }
}
