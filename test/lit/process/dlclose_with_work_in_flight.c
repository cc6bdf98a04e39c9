// dlclose waits for a module's regions. Modules may come and go while other threads offload, even
// for the first time on a device.
//
// UNSUPPORTED: thread, simulated, agent
// BUILD: %cc -shared -fPIC -DNAME=plugin %S/Inputs/module.c -o %t.so
// BUILD: %cc %s -o %t
// RUN: %run %t %t.so
#include <dlfcn.h>
#include <pthread.h>

#include "test.h"

static int done;

static void* keep_offloading(void* unused) {
  for (int round = 0; !__atomic_load_n(&done, __ATOMIC_RELAXED); ++round) {
    int x = 0;
    for (int k = 0; k < 3; ++k) {
#pragma omp target nowait device(round % omp_get_num_devices()) depend(inout : x) map(tofrom : x)
      ++x;
    }
#pragma omp taskwait
    EXPECT(x == 3);
  }
  return NULL;
}

int main(int argc, char** argv) {
  pthread_t other;
  EXPECT(pthread_create(&other, NULL, keep_offloading, NULL) == 0);
  for (int round = 0; round < 60; ++round) {
    void* const library = dlopen(argv[1], RTLD_NOW);
    EXPECT(library);
    long x = 7;
    // In the other rounds, only the other thread may be loading the module's image.
    if (round % 3 == 0) {
      void (*start)(long*) = (void (*)(long*))dlsym(library, "start_plugin");
      for (int k = 0; k < 3; ++k) start(&x);
    } else {
      pause_us(10L * round);
    }
    EXPECT(dlclose(library) == 0);
    EXPECT(x == (round % 3 == 0 ? 7123 : 7));
  }
  __atomic_store_n(&done, 1, __ATOMIC_RELAXED);
  pthread_join(other, NULL);
}
