// A thread is loading the library that FIRST_LOADED names, when a constructor that holds the
// loader's lock needs it too. With LIBRARY, this is the library of that constructor.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sluice/linalg.h>
#include <string.h>

#include "by_hand.h"

void construct(void);

#ifdef LIBRARY
__attribute__((constructor)) static void start(void) { construct(); }
#else
static int thread_is_loading, constructor_runs;
static const char* cubin;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* dlopen(const char* name, int mode) {
  static void* (*real)(const char*, int);
  if (!real) real = (void* (*)(const char*, int))dlsym(RTLD_NEXT, "dlopen");
  const char* awaited = getenv("FIRST_LOADED");
  if (name && awaited && strstr(name, awaited) &&
      !__atomic_exchange_n(&thread_is_loading, 1, __ATOMIC_ACQ_REL)) {
    EXPECT(await_flag(&constructor_runs, 1));
  }
  return real(name, mode);
}

// Registering an image for a GPU loads the driver, and making a queue loads the libraries.
static void* load(void* unused) {
  sluice_queue queue;
  if (cubin) {
    register_kernel(cubin, "kernel");
  } else {
    EXPECT(!sluice_queue_create(0, &queue) && !sluice_queue_destroy(queue));
  }
  return NULL;
}

void construct(void) {
  __atomic_store_n(&constructor_runs, 1, __ATOMIC_RELEASE);
  load(NULL);
}

int main(int argc, char** argv) {
  cubin = argv[2];
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, load, NULL));
  EXPECT(await_flag(&thread_is_loading, 1));
  EXPECT(dlopen(argv[1], RTLD_NOW));
  EXPECT(!pthread_join(thread, NULL));
}
#endif
