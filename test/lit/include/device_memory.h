// How much memory the default device has given to this process. On a GPU it counts every process's.
#ifndef SLUICE_DEVICE_MEMORY_H
#define SLUICE_DEVICE_MEMORY_H

#include <dlfcn.h>
#include <malloc.h>

#include "test.h"

// Once a construct has run on this thread, which leaves the first GPU's context current.
static inline long taken_mib(void) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!driver) {
    const struct mallinfo2 heap = mallinfo2();
    return (long)((heap.uordblks + heap.hblkhd) >> 20);
  }
  int (*const ask)(size_t*, size_t*) = (int (*)(size_t*, size_t*))dlsym(driver, "cuMemGetInfo_v2");
  size_t available = 0, total = 0;
  EXPECT(ask && ask(&available, &total) == 0);
  return (long)((total - available) >> 20);
}

#endif
