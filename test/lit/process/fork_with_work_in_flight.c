// A forked child can exit, and run host tasks. Offloading, or waiting for its parent's regions,
// gets a message and not a hang. The parent loses nothing.
//
// RUN: %run %t 2>&1 | FileCheck %s
// CHECK: sluice: error: {{.*}}a forked child cannot offload once its parent has
// CHECK: sluice: error: {{.*}}a forked child cannot offload once its parent has
// CHECK: sluice: error: a forked child cannot wait for its parent's target tasks
#include <sys/wait.h>

#include "test.h"

int main(void) {
  int* const flag = llvm_omp_target_alloc_host(sizeof(int), 0);
  int x = *flag = 0;
#pragma omp target nowait depend(out : x) is_device_ptr(flag) map(from : x)
  x = await_flag(flag, 1);
#pragma omp target nowait depend(inout : x) map(tofrom : x)
  x += 1;
  for (int way = 0; way < 4; ++way) {
    const pid_t child = fork();
    if (child == 0) {
      int y = 0;
      if (way == 0) {
#pragma omp parallel num_threads(1)
#pragma omp task shared(y)
        y = 1;
        exit(y == 1 ? 0 : 2);
      } else if (way == 1) {  // NOLINT(bugprone-branch-clone): the next has another directive.
#pragma omp target map(from : y)
        y = 1;
      } else if (way == 2) {
#pragma omp target nowait map(from : y)
        y = 2;
      }
#pragma omp taskwait
      exit(2);
    }
    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status));
    EXPECT(WEXITSTATUS(status) == (way == 0 ? 0 : 1));
  }
  __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
  EXPECT(x == 2);
}
