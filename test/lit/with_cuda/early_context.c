// A process with one GPU has its context before `main`, unless it is one of several ranks.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver
// RUN: %run %t early
// RUN: env OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1 %run %t
#include <cuda.h>

#include "test.h"

static int has_context(void) {
  unsigned flags = 0;
  int is_active = 0;
  EXPECT(!cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  return is_active;
}

int main(int argc, char** argv) {
  int gpus = 0, x = 0;
  EXPECT(!cuDeviceGetCount(&gpus));
  EXPECT(has_context() == (argc > 1 && gpus == 1));
#pragma omp target map(tofrom : x)
  ++x;
  EXPECT(x == 1 && has_context());
}
