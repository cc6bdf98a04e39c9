// The program may capture a graph in the default mode, on a stream of its own or of an interop
// object, while regions are in flight and while it meets further constructs.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver
// RUN: %run %t
// RUN: env SLUICE_TRACE=%t.json %run %t
#include <cuda.h>

#include "test.h"

enum { kBytes = 8 << 20 };
static char large[kBytes];

static void capture_beside_regions(CUstream stream, void* memory) {
  int x = 0;
  for (int k = 0; k < 3; ++k) {  // The watcher polls for the second and the third.
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    {
      pause_us(20000);
      ++x;
    }
  }
  EXPECT(!cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT(!cuMemsetD8Async((CUdeviceptr)memory, 1, 4096, stream));
#pragma omp taskwait
#pragma omp target map(tofrom : large)
  ++large[0];
  omp_target_free(omp_target_alloc(3 * sizeof large, 0), 0);

  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  EXPECT(!cuThreadExchangeStreamCaptureMode(&mode) && mode == CU_STREAM_CAPTURE_MODE_GLOBAL);
  CUgraph graph = NULL;
  EXPECT(!cuStreamEndCapture(stream, &graph) && !cuGraphDestroy(graph) && x == 3);
}

int main(void) {
  void* const memory = omp_target_alloc(4096, 0);
  CUstream own = NULL;
  EXPECT(!cuStreamCreate(&own, CU_STREAM_NON_BLOCKING));
  capture_beside_regions(own, memory);

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  capture_beside_regions(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL), memory);
#pragma omp interop destroy(object)
  EXPECT(large[0] == 2);
}
