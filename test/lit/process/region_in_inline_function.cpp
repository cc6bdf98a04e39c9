// A region in an inline function has one id, but a kernel in each module. A construct launches that
// of its own module, since another module may be closing.
//
// UNSUPPORTED: sanitizer
// BUILD: %cxx -shared -fPIC -DMODULE=2 %s -o %t.so
// BUILD: %cxx %s -o %t -rdynamic
// RUN: %run %t %t.so
#include <dlfcn.h>

#include "test.h"

#ifndef MODULE
#define MODULE 1
#endif

// The copies differ only so that they can be told apart.
inline __attribute__((always_inline)) int module_of_kernel() {
  int module = 0;
#pragma omp target map(from : module)
  module = MODULE;
  return module;
}

#if MODULE == 2
extern "C" int ask_library() { return module_of_kernel(); }
#else
int main(int argc, char** argv) {
  EXPECT(argc == 2 && module_of_kernel() == 1);
  void* const library = dlopen(argv[1], RTLD_NOW);
  EXPECT(library);
  EXPECT(reinterpret_cast<int (*)()>(dlsym(library, "ask_library"))() == 2);
  EXPECT(module_of_kernel() == 1);
  EXPECT(dlclose(library) == 0 && module_of_kernel() == 1);
}
#endif
