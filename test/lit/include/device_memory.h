// How much memory the default device has given to this process. On a GPU it counts every process's.
#ifndef SLUICE_DEVICE_MEMORY_H
#define SLUICE_DEVICE_MEMORY_H

#include <dlfcn.h>
#include <malloc.h>
#include <stdint.h>

#include "test.h"

// A visitor for hsa_iterate_agents that stores the first GPU's free memory. It returns 1, which is
// HSA_STATUS_INFO_BREAK, at that GPU. The types are plain, since HSA's headers may be absent.
static inline int note_free_bytes(uint64_t agent, void* bytes) {
  enum { kMemoryAvailable = 0xA015 };
  void* const runtime = dlopen("libhsa-runtime64.so.1", RTLD_NOW | RTLD_NOLOAD);
  int (*const ask)(uint64_t, int, void*) =
      (int (*)(uint64_t, int, void*))dlsym(runtime, "hsa_agent_get_info");
  return ask(agent, kMemoryAvailable, bytes) == 0;
}

// Only differences count. A construct must have run on this thread, which leaves the first GPU's
// context current.
static inline long taken_mib(void) {
  void* const runtime = dlopen("libhsa-runtime64.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (runtime) {
    typedef int (*Visit)(uint64_t, void*);
    int (*const iterate)(Visit, void*) =
        (int (*)(Visit, void*))dlsym(runtime, "hsa_iterate_agents");
    uint64_t available = 0;
    EXPECT(iterate(note_free_bytes, &available) == 1);
    return -(long)(available >> 20);
  }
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
