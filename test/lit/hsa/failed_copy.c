// A copy that fails makes its signal negative, and what follows it then never starts. Whichever
// copy that is, and however the program waits, it ends with an error and does not hang.
//
// REQUIRES: agent
// RUN: sh %S/Inputs/fail_each_copy.sh %run %t blocking
// RUN: sh %S/Inputs/fail_each_copy.sh %run %t taskwait
// RUN: sh %S/Inputs/fail_each_copy.sh %run %t host_task
// RUN: sh %S/Inputs/fail_each_copy.sh %run %t memcpy
#include <string.h>

#include "test.h"

enum { kCount = 1000 };
static int left[kCount], right[kCount];

// The last region waits for two streams.
static void add_in_three_regions(void) {
#pragma omp target nowait map(tofrom : left) depend(out : left)
  left[0] += 1;
#pragma omp target nowait map(tofrom : right) depend(out : right)
  right[0] += 2;
#pragma omp target nowait map(tofrom : left) map(to : right) depend(inout : left) depend(in : right)
  left[0] += right[0];
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  if (!strcmp(argv[1], "blocking")) {
#pragma omp target map(tofrom : left)
    left[0] += 3;
  } else if (!strcmp(argv[1], "taskwait")) {
    add_in_three_regions();
#pragma omp taskwait
  } else if (!strcmp(argv[1], "host_task")) {
#pragma omp parallel num_threads(2)
#pragma omp single
    {
      add_in_three_regions();
#pragma omp task depend(in : left)
      EXPECT(left[0] == 3);
    }
  } else {
    int* const on_device = omp_target_alloc(sizeof left, 0);
    const int host = omp_get_initial_device();
    right[0] = 3;
    EXPECT(!omp_target_memcpy_async(on_device, right, sizeof left, 0, 0, 0, host, 0, NULL));
#pragma omp taskwait
    EXPECT(!omp_target_memcpy_async(left, on_device, sizeof left, 0, 0, host, 0, 0, NULL));
#pragma omp taskwait
  }
  EXPECT(left[0] == 3);
}
