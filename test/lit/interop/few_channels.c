// With one hardware channel, a gate stops the whole GPU. An object's work then waits without one,
// up to the moment when the program asks for the stream.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver %link_sluice
// RUN: env CUDA_DEVICE_MAX_CONNECTIONS=1 %run %t
#include <cuda.h>
#include <sluice/sluice.h>

#include "test.h"

static int value;

static void append_one(void* unused) { value = value * 10 + 1; }
static void append_two(void* unused) { value = value * 10 + 2; }

int main(void) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t ready = (omp_event_handle_t)0;
#pragma omp task detach(ready) depend(out : value)
  {
  }
#pragma omp interop init(targetsync : object) nowait depend(in : value)
  EXPECT(sluice_enqueue_host_function(object, append_one, NULL) == SLUICE_SUCCESS);
  int first = 0;
#pragma omp target map(from : first)
  first = 7;

  EXPECT(
      !cuLaunchHostFunc(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL), append_two, NULL));
#pragma omp interop use(object) nowait depend(in : value)
  EXPECT(sluice_enqueue_host_function(object, append_one, NULL) == SLUICE_SUCCESS);
  pause_us(20000);
  value = first;
  omp_fulfill_event(ready);
#pragma omp interop destroy(object)
  EXPECT(value == 7121);
}
