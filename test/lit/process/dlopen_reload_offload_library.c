// A library with its own kernel and device global is loaded, used with nowait,
// unloaded and loaded again while the program keeps offloading.
//
// UNSUPPORTED: thread
// BUILD: %cc %s -DAS_LIBRARY -shared -fPIC -o %t.so
// BUILD: %cc %s -o %t
// RUN: %run %t %t.so
#include <dlfcn.h>

#include "test.h"

#ifdef AS_LIBRARY
int library_scale = 1;
#pragma omp declare target enter(library_scale)

int scale_on_device(int factor, int x) {
  library_scale = factor;
#pragma omp target update to(library_scale) nowait depend(out : library_scale)
#pragma omp target map(tofrom : x) nowait depend(in : library_scale)
  x *= library_scale;
#pragma omp taskwait
  return x;
}
#else
static int negate_on_device(int x) {
#pragma omp target map(tofrom : x)
  x = -x;
  return x;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  EXPECT(negate_on_device(1) == -1);
  for (int round = 2; round < 8; round++) {
    void* lib = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    EXPECT(lib);
    int (*scale)(int, int) = (int (*)(int, int))dlsym(lib, "scale_on_device");
    EXPECT(scale && scale(round, 11) == 11 * round);
    EXPECT(dlclose(lib) == 0);
    EXPECT(negate_on_device(round) == -round);
  }
  return 0;
}
#endif
