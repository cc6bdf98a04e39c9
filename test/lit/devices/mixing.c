// Queues, events and memory work on their own device from any thread. Mixing devices where that
// cannot work is refused with both numbers.
//
// REQUIRES: clang-19
// UNSUPPORTED: simulated, hsa
// BUILD: %cc %s -o %t %link_sluice
// RUN: %several %run %t | FileCheck %s
// RUN: %several SLUICE_PEER_ACCESS=0 %run %t | FileCheck %s
// RUN: %several SLUICE_PEER_ACCESS=0 %run %t region 2>&1 | FileCheck %s --check-prefix=REGION
// RUN: %if cuda %{ env SLUICE_SPLIT_GPU=2 CUDA_VISIBLE_DEVICES=0 %run %t region 2>&1 | FileCheck %s --check-prefix=REGION %}
// REGION: sluice: warning: omp_target_associate_ptr failed: the device pointer is memory of device 1, which device 0 cannot reach
// REGION-NEXT: sluice: warning: target{{.*}}: a pointer leads to memory of device 1, which device 0 cannot reach
// REGION-NOT: sluice
#include <sluice/events.h>

#include "test.h"

static sluice_queue queues[2];
static double* memory[2];

static void refused(sluice_status status) {
  EXPECT(status == SLUICE_INVALID_ARGUMENT);
  puts(sluice_last_error());
}

static void nap(void* interop, void* data) {
  (void)interop, (void)data;
  usleep(2000);
}

// Each round doubles on one device, from whichever thread, and copies to the other.
static void back_and_forth(void) {
  double x = 1;
  sluice_event copied = NULL;
  EXPECT(!sluice_event_create(&copied) && !sluice_memcpy(memory[0], &x, sizeof x, queues[0]));
#pragma omp parallel for num_threads(3) ordered schedule(static, 1)
  for (int round = 0; round < 9; ++round) {
#pragma omp ordered
    {
      const int own = round % 2, other = 1 - own;
      EXPECT(!sluice_call(nap, NULL, queues[own]) &&
             !sluice_memcpy(memory[own] + 1, memory[own], sizeof x, queues[own]));
      EXPECT(!sluice_daxpy(1, 1, memory[own] + 1, 1, memory[own], 1, queues[own]));
      if (round % 3 == 0) {
        EXPECT(!sluice_memcpy(memory[other], memory[own], sizeof x, queues[own]));
        EXPECT(!sluice_event_record(copied, queues[own]) &&
               !sluice_queue_wait_event(queues[other], copied));
      } else {
        EXPECT(!sluice_queue_wait(queues[other], queues[own]));
        EXPECT(!sluice_memcpy(memory[other], memory[own], sizeof x, queues[other]));
      }
    }
  }
  EXPECT(!sluice_queue_wait(queues[0], queues[1]) &&
         !sluice_memcpy(&x, memory[1], sizeof x, queues[0]));
  EXPECT(!sluice_queue_synchronize(queues[0]) && x == 512 && !sluice_event_destroy(copied));
}

static void refusals(void) {
  // CHECK: sluice_daxpy: y is memory of device 1, but the queue is on device 0
  refused(sluice_daxpy(1, 1, memory[0], 1, memory[1], 1, queues[0]));
  // CHECK-NEXT: sluice_dnrm2: result is memory of device 0, but the queue is on device 1
  refused(sluice_dnrm2(1, memory[1], 1, memory[0], queues[1]));

  sluice_event events[2];
  double seconds = 0;
  for (int d = 0; d < 2; ++d)
    EXPECT(!sluice_event_create(&events[d]) && !sluice_event_record(events[d], queues[d]));
  // CHECK-NEXT: sluice_event_elapsed: start was recorded on device 0, but stop on device 1
  refused(sluice_event_elapsed(events[0], events[1], &seconds));
  EXPECT(!sluice_event_record(events[0], queues[1]) &&
         !sluice_event_elapsed(events[1], events[0], &seconds) && seconds >= 0);
  for (int d = 0; d < 2; ++d) EXPECT(!sluice_event_destroy(events[d]));
}

int main(int argc, char** argv) {
  (void)argv;
  for (int d = 0; d < 2; ++d) EXPECT(!sluice_allocate(d, 2 * sizeof(double), (void**)&memory[d]));
  if (argc > 1) {
    double* const foreign = memory[1];
    EXPECT(omp_target_associate_ptr(&argc, foreign, sizeof argc, 0, 0) != 0);
    for (int round = 0; round < 2; ++round) {
#pragma omp target device(0) is_device_ptr(foreign)
      if (round > argc) *foreign = 1;
    }
    return 0;
  }
  for (int d = 0; d < 2; ++d) EXPECT(!sluice_queue_create(d, &queues[d]));
  back_and_forth();
  refusals();
  for (int d = 0; d < 2; ++d) EXPECT(!sluice_queue_destroy(queues[d]) && !sluice_free(memory[d]));
  // CHECK-NEXT: sluice_free: memory was never allocated, or is freed
  refused(sluice_free(memory[0]));
}
