// A long taskwait sleeps, and an idle runtime's threads never wake.
//
// RUN: %run %t
#include <pthread.h>

#include "own_threads.h"

enum { kMostThreads = 200, kSamples = 20 };

// Lets the kernel end only once the main thread has been found asleep many times in a row.
static void* release_when_asleep(void* flag) {
  char path[64];
  snprintf(path, sizeof path, "/proc/self/task/%d/status", getpid());
  for (int asleep = 0; asleep < kSamples; pause_us(700)) {
    struct Thread waiter;
    EXPECT(read_thread(path, &waiter));
    asleep = waiter.state == 'S' ? asleep + 1 : 0;
  }
  __atomic_store_n((int*)flag, 1, __ATOMIC_RELAXED);
  return NULL;
}

// -1 while one of them is awake.
static long total_switches(void) {
  static struct Thread threads[kMostThreads];
  const int count = list_runtime_threads(threads, kMostThreads);
  EXPECT(count > 0);
  long total = 0;
  for (int i = 0; i < count; ++i) {
    if (threads[i].state != 'S') return -1;
    total += threads[i].switches;
  }
  return total;
}

int main(void) {
  start_runtime_threads();
  int* const flag = llvm_omp_target_alloc_host(sizeof(int), 0);
  int released = *flag = 0;
#pragma omp target nowait is_device_ptr(flag) map(from : released)
  released = await_flag(flag, 1);
  pthread_t observer;
  EXPECT(pthread_create(&observer, NULL, release_when_asleep, flag) == 0);
#pragma omp taskwait
  EXPECT(released);
  pthread_join(observer, NULL);

  // They may take a moment to settle. Threads that poll never do.
  int settled = 0;
  for (int attempt = 0; attempt < 30 && !settled; ++attempt) {
    const long before = total_switches();
    pause_us(300000);
    settled = before >= 0 && total_switches() == before;
  }
  EXPECT(settled);
}
