// Under SLUICE_CURRENT_DEVICE=follow, a construct or a memory routine leaves its device's context
// current on the thread that meets it, which is how MPI libraries find a rank's GPU. By default the
// thread's context stays.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver
// RUN: %several SLUICE_CURRENT_DEVICE=follow %run %t follow
// RUN: %several %run %t keep
#include <cuda.h>
#include <string.h>

#include "test.h"

static CUcontext contexts[3];
static int follows;

// Each check starts from the context of device 0.
static int has_used(int device) {
  CUcontext current = NULL;
  EXPECT(cuCtxGetCurrent(&current) == CUDA_SUCCESS && cuCtxSetCurrent(contexts[0]) == CUDA_SUCCESS);
  return current == contexts[follows ? device : 0];
}

static void add_one(int* x, int device) {
#pragma omp target nowait depend(inout : x[0]) map(tofrom : x[0 : 1]) device(device)
  ++*x;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2 && omp_get_num_devices() >= 3);
  follows = !strcmp(argv[1], "follow");
  void* memory[3];
  for (int device = 0; device < 3; ++device) {
    memory[device] = omp_target_alloc(4096, device);
    EXPECT(cuPointerGetAttribute((void*)&contexts[device], CU_POINTER_ATTRIBUTE_CONTEXT,
                                 (CUdeviceptr)memory[device]) == CUDA_SUCCESS);
  }
  EXPECT(contexts[0] != contexts[1] && contexts[1] != contexts[2]);
  EXPECT(cuCtxSetCurrent(contexts[0]) == CUDA_SUCCESS);

  int x = 0;
  omp_set_default_device(2);
#pragma omp target map(x)
  ++x;
  EXPECT(has_used(2));
#pragma omp target enter data map(to : x) device(1)
  EXPECT(has_used(1));
#pragma omp target exit data map(release : x) device(1) nowait
  EXPECT(has_used(1));
#pragma omp taskwait

  // All but the first are held, and then enqueued by another thread.
  for (int round = 0; round < 4; ++round) {
    add_one(&x, 1 + round % 2);
    EXPECT(has_used(1 + round % 2));
  }
  // This thread may enqueue this one as it waits, which is no reason to change its device.
#pragma omp task depend(inout : x) shared(x)
  ++x;
  add_one(&x, 1);
  EXPECT(has_used(1));
#pragma omp taskwait
  EXPECT(has_used(0) && x == 7);

  EXPECT(!omp_target_memcpy(memory[1], &x, sizeof x, 0, 0, 1, omp_get_initial_device()));
  EXPECT(has_used(1));
  void* const more = omp_target_alloc(4096, 2);
  EXPECT(more && has_used(2));
  omp_target_free(more, 2);
  EXPECT(has_used(2));
}
