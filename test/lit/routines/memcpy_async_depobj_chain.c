// Host task, upload, kernel, device-to-device copy, download and a final host task are ordered only
// by depend objects and depend clauses. The last task must see every earlier step.
//
// RUN: %run %t
// RUN: env SLUICE_SCHEDULER=libomp %run %t
#include "test.h"

enum { N = 4096 };
static int source[N], result[N];

int main(void) {
  const int host = omp_get_initial_device(), first = 0, last = omp_get_num_devices() - 1;
  int *a = omp_target_alloc(sizeof source, first), *b = omp_target_alloc(sizeof source, last);
  EXPECT(a && b);
  char on_host, on_a, on_b, back;
  omp_depend_t up[2], across[2], down[2];
#pragma omp depobj(up[0]) depend(in : on_host)
#pragma omp depobj(up[1]) depend(out : on_a)
#pragma omp depobj(across[0]) depend(in : on_a)
#pragma omp depobj(across[1]) depend(out : on_b)
#pragma omp depobj(down[0]) depend(in : on_b)
#pragma omp depobj(down[1]) depend(out : back)

#pragma omp parallel num_threads(2)
#pragma omp single
  for (int round = 1; round <= 10; round++) {
#pragma omp task depend(out : on_host) firstprivate(round)
    {
      pause_us(3000);
      for (int i = 0; i < N; i++) source[i] = round * i;
    }
    EXPECT(omp_target_memcpy_async(a, source, sizeof source, 0, 0, first, host, 2, up) == 0);
#pragma omp target nowait device(first) is_device_ptr(a) depend(inout : on_a)
    {
      pause_us(1000);
      for (int i = 0; i < N; i++) a[i] += 5;
    }
    EXPECT(omp_target_memcpy_async(b, a, sizeof source, 0, 0, last, first, 2, across) == 0);
    EXPECT(omp_target_memcpy_async(result, b, sizeof source, 0, 0, host, last, 2, down) == 0);
#pragma omp task depend(in : back) firstprivate(round)
    for (int i = 0; i < N; i++) EXPECT(result[i] == round * i + 5);
#pragma omp taskwait
  }
  omp_target_free(a, first);
  omp_target_free(b, last);
}
