// A mapping that a library made can be named after that library has gone.
//
// UNSUPPORTED: thread
// BUILD: %cc %s -g -DAS_LIBRARY -shared -fPIC -o %t.so
// BUILD: %cc %s -g -o %t
// RUN: not %run %t %t.so 2>&1 | FileCheck %s
#include <dlfcn.h>

#include "test.h"

#ifdef AS_LIBRARY
void map_half(int* numbers) {
  // CHECK: already, as 'numbers[0:4]' {{.*}}, mapped by {{.*}} at {{.*}}unloaded_origin.c:[[#@LINE+1]]
#pragma omp target enter data map(to : numbers[0 : 4])
}
#else
int main(int argc, char** argv) {
  int v[8] = {0};
#pragma omp target map(v)
  v[0] = 1;
  void* library = dlopen(argv[1], RTLD_NOW);
  EXPECT(library);
  ((void (*)(int*))dlsym(library, "map_half"))(v);
  EXPECT(dlclose(library) == 0 && !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD));
#pragma omp target enter data map(to : v)
}
#endif
