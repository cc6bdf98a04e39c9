// A library that gcc built, with worksharing loops, leaves a region with nowait deferred. So does a
// team that gcc's code has forked.
//
// REQUIRES: host, overlap
// BUILD: %{gcc} -O2 -fopenmp -shared -fPIC %S/Inputs/by_gcc.c -o %t.so
// BUILD: %cc %s -o %t
// RUN: env SLUICE_STATS=1 %run %t %t.so 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: sluice: path: fast
#include <dlfcn.h>

#include "test.h"

enum { kRegions = 8 };
static int* flags;

static void meet_creator(void) {
  int* const shared = flags;
  shared[0] = shared[1] = shared[2] = 0;
  for (int k = 0; k < kRegions; ++k) {
#pragma omp target nowait is_device_ptr(shared)
    {
      __atomic_add_fetch(&shared[0], 1, __ATOMIC_RELAXED);
      __atomic_add_fetch(&shared[2], await_flag(&shared[1], 1), __ATOMIC_RELAXED);
    }
  }
  EXPECT(await_flag(&shared[0], kRegions));
  __atomic_store_n(&shared[1], 1, __ATOMIC_RELEASE);
}

int main(int argc, char** argv) {
  flags = llvm_omp_target_alloc_host(3 * sizeof(int), 0);
  void* const library = dlopen(argv[1], RTLD_LAZY);
  EXPECT(library);
  const char* const names[] = {"in_gcc_loop", "in_gcc_parallel"};
  for (int k = 0; k < 2; ++k) {
    ((void (*)(void (*)(void)))dlsym(library, names[k]))(meet_creator);
    EXPECT(flags[2] == kRegions);
  }
}
