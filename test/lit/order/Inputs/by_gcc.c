// Host constructs for gcc to compile. They reach libomp through its GOMP_ entry points.
void in_gcc_parallel(void (*body)(void)) {
#pragma omp parallel num_threads(2)
#pragma omp master
  body();
}

#ifndef WITHOUT_TASKS
void in_gcc_task(void (*body)(void), int* dependence) {
#pragma omp task depend(inout : dependence[0])
  body();
}

void gcc_taskwait(void) {
#pragma omp taskwait
}

void in_gcc_taskgroup(void (*body)(void)) {
#pragma omp taskgroup
  body();
}
#endif

// In each of these, one thread of the caller's team runs the body before a barrier.
void in_gcc_loop(void (*body)(void)) {
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 1; ++i) body();
}

void in_gcc_sections(void (*body)(void)) {
#pragma omp sections
  {
    body();
  }
}

void in_gcc_single(void (*body)(void)) {
#pragma omp single
  body();
}

void in_gcc_copyprivate(void (*body)(void)) {
  int value = 0;
#pragma omp single copyprivate(value)
  value = 1, body();
}
