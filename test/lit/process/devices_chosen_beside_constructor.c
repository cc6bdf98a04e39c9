// In a program with no image, choosing the devices loads the CUDA driver. Meanwhile a library's
// constructor, which holds the loader's lock, can still ask for them.
//
// UNSUPPORTED: sanitizer
// BUILD: %plain_cc -shared -fPIC -DAS_LIBRARY %s -o %t.so
// BUILD: %plain_cc %s -o %t -rdynamic
// RUN: env -u SLUICE_BACKEND -u OMP_TARGET_OFFLOAD %run %t %t.so
#include <dlfcn.h>
#include <pthread.h>
#include <sluice/sluice.h>

#include "test.h"

#ifdef AS_LIBRARY
extern int stage;

__attribute__((constructor)) static void ask_for_devices(void) {
  __atomic_store_n(&stage, 1, __ATOMIC_RELEASE);
  EXPECT(await_flag(&stage, 2));
  pause_us(200000);
  EXPECT(omp_get_num_devices() >= 0);
}
#else
int stage;

static void* load(void* path) { return dlopen(path, RTLD_NOW); }

int main(int argc, char** argv) {
  pthread_t loader;
  EXPECT(argc == 2);
  EXPECT(!pthread_create(&loader, NULL, load, argv[1]) && await_flag(&stage, 1));
  __atomic_store_n(&stage, 2, __ATOMIC_RELEASE);
  int count = 0;
  EXPECT(sluice_device_count(&count) == SLUICE_SUCCESS && count > 0);
  void* library = NULL;
  EXPECT(!pthread_join(loader, &library) && library);
}
#endif
