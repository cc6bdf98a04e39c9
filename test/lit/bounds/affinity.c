// OMP_PROC_BIND binds the thread that starts Sluice's threads, but they may still use every CPU.
// That holds too if Sluice is loaded after libomp has bound its team.
//
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -D_GNU_SOURCE -o %t
// BUILD: %cc %s -D_GNU_SOURCE -DAS_LIBRARY -shared -fPIC -o %t.so %link_sluice
// BUILD: clang-19 -fopenmp %{libomp} -I%S/../include %s -D_GNU_SOURCE -DAS_LOADER -o %t.loader
// RUN: env OMP_PROC_BIND=true OMP_PLACES=threads %run %t
// RUN: %if host %{ env OMP_PROC_BIND=true OMP_PLACES=threads %by_library_path %t.loader %t.so %}
#include <dlfcn.h>
#include <sched.h>

#include "own_threads.h"

static inline int cpus_of(int thread) {
  cpu_set_t cpus;
  EXPECT(sched_getaffinity(thread, sizeof cpus, &cpus) == 0);
  return CPU_COUNT(&cpus);
}

#ifndef AS_LOADER
void check_threads(int cpus) {
  start_runtime_threads();
  static struct Thread threads[200];
  const int count = list_runtime_threads(threads, 200);
  EXPECT(count > 0);
  for (int i = 0; i < count; ++i) {
    printf("%d CPUs: %s", cpus_of(threads[i].id), threads[i].name);
    EXPECT(cpus_of(threads[i].id) == cpus);
  }
}
#endif

#ifndef AS_LIBRARY
int main(int argc, char** argv) {
  const int cpus = cpus_of(0);
#pragma omp parallel num_threads(cpus)
  EXPECT(cpus_of(0) == 1);
#ifdef AS_LOADER
  void (*check_threads)(int) = (void (*)(int))dlsym(dlopen(argv[1], RTLD_NOW), "check_threads");
  EXPECT(check_threads);
#endif
  check_threads(cpus);
}
#endif
