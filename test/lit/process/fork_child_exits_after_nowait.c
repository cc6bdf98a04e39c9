// Beyond the specification, which is silent on fork: after deferred target work
// has completed, a forked child that only calls exit terminates normally, and
// the parent can keep offloading.
//
// RUN: %run %t
#include <signal.h>
#include <sys/wait.h>

#include "test.h"

static int twice(int x) {
#pragma omp target nowait map(tofrom : x)
  x *= 2;
#pragma omp taskwait
  return x;
}

// The second region is held, so another thread tells the joins of it, one after the other.
static void child_passes_a_barrier(void) {
  int x = 0;
  for (int k = 0; k < 2; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    ++x;
  }
#pragma omp taskwait
  const pid_t child = fork();
  if (child == 0) {
#pragma omp barrier
    _exit(x);
  }
  int status = 0;
  EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 2);
}

int main(void) {
  for (int round = 0; round < 200; ++round) child_passes_a_barrier();
  EXPECT(twice(2) == 4);
  pid_t child = fork();
  EXPECT(child >= 0);
  if (child == 0) {
    alarm(5);
    exit(0);
  }
  int status;
  EXPECT(waitpid(child, &status, 0) == child);
  if (WIFSIGNALED(status)) fprintf(stderr, "child ended by signal %d\n", WTERMSIG(status));
  EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 0);
  EXPECT(twice(5) == 10);
  return 0;
}
