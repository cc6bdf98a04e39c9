// A signal that the program's threads block stays pending for them, whichever threads the runtime
// has started. The program's own mask is left as it was.
//
// RUN: %run %t
// RUN: env SLUICE_TRACE=%t.json %run %t
#include <signal.h>

#include "own_threads.h"

int main(void) {
  sigset_t before, after;
  pthread_sigmask(SIG_BLOCK, NULL, &before);
  start_runtime_threads();
  pthread_sigmask(SIG_BLOCK, NULL, &after);
  const int signals[] = {SIGTERM, SIGINT, SIGUSR1, SIGALRM, SIGRTMIN};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; ++i) {
    EXPECT(sigismember(&before, signals[i]) == sigismember(&after, signals[i]));
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signals[i]);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), signals[i]);
    pause_us(20000);
    int got = 0;
    EXPECT(sigwait(&set, &got) == 0 && got == signals[i]);
  }
}
