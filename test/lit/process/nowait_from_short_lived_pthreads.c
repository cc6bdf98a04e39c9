// Waves of short-lived POSIX threads each issue deferred target regions, wait
// for them and exit; the main thread offloads only afterwards. Results must be
// right and the runtime must survive threads coming and going.
//
// RUN: %run %t
#include <pthread.h>

#include "test.h"

static void* worker(void* arg) {
  int id = *(int*)arg, acc = 0;
  for (int step = 0; step < 10; step++) {
#pragma omp target nowait map(tofrom : acc) depend(inout : acc)
    acc += id;
  }
#pragma omp taskwait
  EXPECT(acc == 10 * id);
  return NULL;
}

int main(void) {
  int ids[] = {1, 2, 3, 4, 9};
  for (int wave = 0; wave < 10; wave++) {
    pthread_t t[4];
    for (int i = 0; i < 4; i++) EXPECT(pthread_create(&t[i], NULL, worker, &ids[i]) == 0);
    for (int i = 0; i < 4; i++) EXPECT(pthread_join(t[i], NULL) == 0);
  }
  worker(&ids[4]);
  return 0;
}
