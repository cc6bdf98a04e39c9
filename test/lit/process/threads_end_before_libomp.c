// libomp shuts down as the process exits, and can crash if a thread that has run a parallel region
// is still alive then.
//
// UNSUPPORTED: sanitizer
// BUILD: clang-19 -shared -fPIC -DAS_LIBRARY -I%S/../include %s -o %t.so
// BUILD: %cc %s -o %t
// RUN: %run %t %t.so | FileCheck %s --implicit-check-not='{{sluice-(queue|worker|watcher)}}'
//
// Likewise in a program that has no device image.
// BUILD: clang-19 -fopenmp -I%S/../include %s -o %t.plain %{libomp}
// RUN: env -u OMP_TARGET_OFFLOAD -u SLUICE_BACKEND %run %t.plain %t.so | FileCheck %s --implicit-check-not='{{sluice-(queue|worker|watcher)}}'
// CHECK: threads at exit:
#include <dlfcn.h>

#include "own_threads.h"

#ifdef AS_LIBRARY
// A library's destructor follows all of the program's exit handlers.
__attribute__((destructor)) static void list_threads(void) {
  glob_t files;
  EXPECT(glob("/proc/self/task/*/comm", 0, NULL, &files) == 0);
  puts("threads at exit:");
  for (size_t i = 0; i < files.gl_pathc; ++i) {
    char name[32];
    FILE* file = fopen(files.gl_pathv[i], "r");
    if (!file) continue;
    if (fgets(name, sizeof name, file)) fputs(name, stdout);
    fclose(file);
  }
}
#else
int main(int argc, char** argv) {
  EXPECT(dlopen(argv[1], RTLD_NOW));
  start_runtime_threads();
}
#endif
