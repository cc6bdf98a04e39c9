// Memory whose address the program was given is not reused while the program's own CUDA work may
// still read it, however it got the address and however it let go.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver
// RUN: %run %t
// RUN: env LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 %run %t
// RUN: env SLUICE_MEMORY_LIMIT_MIB=16 %run %t gate 2>&1 | FileCheck %s
// CHECK: sluice: warning: device 0 is short of memory while a gate is closed
#include <cuda.h>
#include <string.h>

#include "test.h"

enum { kMostBytes = 4 << 20 };
enum Way { kUseDevicePointer, kMappedPointer, kDeferredExit, kAllocation, kAttached, kWays };

struct Holder {
  char* data;
};

static char ones[kMostBytes], zeros[kMostBytes];
static char* result;
static CUstream stream;

static void dawdle(void* unused) { pause_us(50000); }

static void read_later(const void* on_device) {
  EXPECT(!cuLaunchHostFunc(stream, dawdle, NULL));
  EXPECT(!cuMemcpyAsync((CUdeviceptr)result, (CUdeviceptr)on_device, 1, stream));
}

static void read_and_let_go(enum Way way, size_t bytes) {
  char* input = ones;
  if (way == kUseDevicePointer) {
#pragma omp target data map(to : input[0 : bytes]) use_device_ptr(input)
    read_later(input);
  } else if (way == kAllocation) {
    void* const memory = omp_target_alloc(bytes, 0);
    EXPECT(!omp_target_memcpy(memory, ones, bytes, 0, 0, 0, omp_get_initial_device()));
    read_later(memory);
    omp_target_free(memory, 0);
  } else if (way == kAttached) {
    struct Holder holder = {ones}, on_device = {NULL};
#pragma omp target data map(to : holder, holder.data[0 : bytes])
    {
      EXPECT(!omp_target_memcpy(&on_device, omp_get_mapped_ptr(&holder, 0), sizeof holder, 0, 0,
                                omp_get_initial_device(), 0));
      read_later(on_device.data);
    }
  } else {
#pragma omp target enter data map(to : input[0 : bytes])
    read_later(omp_get_mapped_ptr(input, 0));
    // NOLINTNEXTLINE(bugprone-branch-clone): they differ in their directives.
    if (way == kDeferredExit) {
#pragma omp target exit data map(release : input[0 : bytes]) nowait
    } else {
#pragma omp target exit data map(release : input[0 : bytes])
    }
  }
}

// No wait for the whole device can end behind a gate, but allocations still succeed.
static void allocate_behind_gate(void) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t event = (omp_event_handle_t)0;
#pragma omp task detach(event) depend(out : result)
  {
  }
#pragma omp interop init(targetsync : object) nowait depend(in : result)
  for (int k = 0; k < 8; ++k) {
    void* const memory = omp_target_alloc(kMostBytes, 0);
    EXPECT(memory);
    omp_target_free(memory, 0);
  }
  omp_fulfill_event(event);
#pragma omp interop destroy(object)
}

int main(int argc, char** argv) {
  if (argc > 1) return allocate_behind_gate(), 0;
  memset(ones, 1, sizeof ones);
  result = llvm_omp_target_alloc_host(1, 0);
  EXPECT(!cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  for (int way = 0; way < kWays; ++way) {
    for (size_t bytes = 64; bytes <= kMostBytes; bytes *= 256) {
      *result = -1;
      read_and_let_go(way, bytes);
      // As with cudaFree, a blocking release of a large block has waited.
      EXPECT(way == kDeferredExit || bytes <= 8192 || *result == 1);
      char* other = zeros;
#pragma omp target enter data map(to : other[0 : bytes])
      EXPECT(!cuStreamSynchronize(stream) && *result == 1);
#pragma omp target exit data map(release : other[0 : bytes])
#pragma omp taskwait
    }
  }

  // Such memory does come back into use, small blocks too.
  for (size_t bytes = 64; bytes <= kMostBytes; bytes *= 65536) {
    void* const first = omp_target_alloc(bytes, 0);
    omp_target_free(first, 0);
    for (int k = 0; !getenv("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD"); ++k) {
      void* const next = omp_target_alloc(bytes, 0);
      omp_target_free(next, 0);
      if (next == first) break;
      EXPECT(k < 20000);
    }
  }
}
