// The fault of a region that has run ahead ends the process, with a message that names the region,
// before the program can get past anything that waits for it.
//
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -gline-tables-only -o %t -Wl,--export-dynamic-symbol=start_in_library
// BUILD: %cc %s -gline-tables-only -DAS_LIBRARY -shared -fPIC -o %t.so
// DEFINE: %{fails} = %ahead sh -c '! %run "$@" 2>&1' sh %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not=returned --check-prefix=%{device}
// RUN: %{fails} return | %{check}
// RUN: %{fails} _exit | %{check}
// RUN: %{fails} quick_exit | %{check}
// RUN: %{fails} exec | %{check}
// RUN: %{fails} fork | %{check}
// RUN: %{fails} system | %{check}
// RUN: %{fails} clock | %{check}
// RUN: %{fails} region | %{check}
// RUN: %{fails} dlclose %t.so | %{check}
#include <dlfcn.h>
#include <string.h>

#include "test.h"

static void start(void) {
  static int cell;
#pragma omp target enter data map(to : cell)
  // hsa: in flight on device 0: target at {{.*}}faults.c:[[#@LINE+3]]
  // host: sluice: error: device 0: target in start at line [[#@LINE+2]] ended in a trap
  // cuda: in flight on device 0: target at {{.*}}faults.c:[[#@LINE+1]]
#pragma omp target map(cell)
  {
    pause_us(50000);
    if (cell == 0) __builtin_trap();
  }
}

#ifdef AS_LIBRARY
// The program calls this through a pointer, since `dlsym` counts as foreign code.
extern void (*start_in_library)(void);
__attribute__((constructor)) static void offer(void) { start_in_library = start; }
#else
void (*start_in_library)(void);

int main(int argc, char** argv) {
  void* const library = argc > 2 ? dlopen(argv[2], RTLD_NOW) : NULL;
  EXPECT(argc == 2 || library != NULL);
  library != NULL ? start_in_library() : start();
  if (strcmp(argv[1], "return") == 0) return 0;
  if (strcmp(argv[1], "_exit") == 0) _exit(0);
  if (strcmp(argv[1], "quick_exit") == 0) quick_exit(0);
  if (strcmp(argv[1], "exec") == 0) execlp("true", "true", NULL);
  if (strcmp(argv[1], "fork") == 0) fork();
  if (strcmp(argv[1], "system") == 0)
    system("echo returned");  // NOLINT(*-env33-c,*-command-processor)
  if (strcmp(argv[1], "clock") == 0) omp_get_wtime();
  if (library != NULL) dlclose(library);
  if (strcmp(argv[1], "region") == 0) {
#pragma omp target map(argc)
    ++argc;
  }
  fputs("returned\n", stderr);
}
#endif
