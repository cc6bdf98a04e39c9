// Waves of short-lived POSIX threads each issue deferred target regions, wait
// for them and exit; the main thread offloads only afterwards. Results must be
// right and the runtime must survive threads coming and going.
//
// RUN: %run %t
#include <pthread.h>
#include <stdint.h>

#include "test.h"

static void* worker(void* arg) {
  int id = (int)(intptr_t)arg, acc = 0;
  for (int step = 0; step < 10; step++) {
#pragma omp target nowait map(tofrom : acc) depend(inout : acc)
    acc += id;
  }
#pragma omp taskwait
  EXPECT(acc == 10 * id);
  return NULL;
}

int main(void) {
  for (int wave = 0; wave < 10; wave++) {
    pthread_t t[4];
    for (intptr_t i = 0; i < 4; i++)
      EXPECT(pthread_create(&t[i], NULL, worker, (void*)(i + 1)) == 0);
    for (int i = 0; i < 4; i++) EXPECT(pthread_join(t[i], NULL) == 0);
  }
  worker((void*)9);
  return 0;
}
