// Factors a batch of matrices with MAGMA, between two regions and with no wait on the host.
// tools/check-neighbours shows how to build it.
#include <stdbool.h>
// MAGMA 2.9 uses bool without including that header.
#include <magma_v2.h>
#include <math.h>
#include <omp.h>
#include <sluice/sluice.h>
#include <stdio.h>

enum { kOrder = 8, kCount = 100, kElements = kOrder * kOrder };

int main(void) {
  const int device = omp_get_default_device();
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  int code = 0;
  if (omp_get_interop_int(object, omp_ipr_fr_id, &code) != omp_ifr_cuda) {
    fputs("MAGMA needs an NVIDIA GPU\n", stderr);
    return 2;
  }
  double* const matrices = omp_target_alloc(sizeof(double[kCount][kElements]), device);
  double** const list = omp_target_alloc(sizeof(double* [kCount]), device);
  magma_int_t* const infos = omp_target_alloc(sizeof(magma_int_t[kCount]), device);

  // MAGMA borrows the stream and the cuBLAS handle, and makes a cuSPARSE handle itself.
  magma_init();
  magma_queue_t queue = NULL;
  magma_queue_create_from_cuda((magma_device_t)omp_get_interop_int(object, omp_ipr_device, &code),
                               omp_get_interop_ptr(object, omp_ipr_targetsync, &code),
                               sluice_cublas(object), NULL, &queue);

#pragma omp target teams distribute parallel for nowait depend(out : matrices[0]) \
    is_device_ptr(matrices, list)
  for (int i = 0; i < kCount * kElements; ++i) {
    matrices[i] = i % kElements % (kOrder + 1) == 0 ? 4 : 0;
    if (i % kElements == 0) list[i / kElements] = &matrices[i];
  }

#pragma omp interop use(object) nowait depend(inout : matrices[0])
  magma_dpotrf_batched(MagmaLower, kOrder, list, kOrder, infos, kCount, queue);
#pragma omp interop use(object) nowait depend(inout : matrices[0])

  int wrong = 0;
#pragma omp target teams distribute parallel for depend(in : matrices[0]) \
    is_device_ptr(list, infos) reduction(+ : wrong)
  for (int k = 0; k < kCount; ++k)
    wrong += infos[k] != 0 || fabs(list[k][kElements - 1] - 2) > 1e-12;

  magma_queue_destroy(queue);  // Before the object. It frees only what MAGMA made.
#pragma omp interop destroy(object)
  magma_finalize();
  omp_target_free(infos, device);
  omp_target_free(list, device);
  omp_target_free(matrices, device);
  printf("%d of %d factors are right\n", kCount - wrong, kCount);
  return wrong != 0;
}
