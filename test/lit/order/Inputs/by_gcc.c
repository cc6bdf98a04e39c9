// Host constructs for gcc to compile. They reach libomp through its GOMP_ entry points.
void in_gcc_parallel(void (*body)(void)) {
#pragma omp parallel num_threads(2)
#pragma omp master
  body();
}

void in_gcc_task(void (*body)(void), int* dependence) {
#pragma omp task depend(inout : dependence[0])
  body();
}

void gcc_taskwait(void) {
#pragma omp taskwait
}

#ifdef WITH_LOOP
void in_gcc_loop(void (*body)(void)) {
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 1; ++i) body();
}
#endif
