// An interop object has the HSA agent and a queue. The program's own packets in that queue are
// ordered with the regions and host functions around them.
//
// BUILD: %cc %s -o %t %link_hsa %link_sluice
// RUN: env SLUICE_SHUFFLE=1 %run %t
#include <hsa/hsa.h>
#include <sluice/sluice.h>

#include "test.h"

// Writes a packet that finishes after all earlier ones, and not before `awaited` is zero.
static void write_barrier(hsa_queue_t* queue, hsa_signal_t awaited, hsa_signal_t completion) {
  const uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  EXPECT(index - hsa_queue_load_read_index_scacquire(queue) < queue->size);
  hsa_barrier_and_packet_t* const slot =
      (hsa_barrier_and_packet_t*)queue->base_address + index % queue->size;
  for (int k = 0; k < 5; ++k) slot->dep_signal[k] = k == 0 ? awaited : (hsa_signal_t){0};
  slot->completion_signal = completion;
  __atomic_store_n((uint32_t*)slot, HSA_PACKET_TYPE_BARRIER_AND | 1U << HSA_PACKET_HEADER_BARRIER,
                   __ATOMIC_RELEASE);
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
}

static void take_last_step(void* step) { __atomic_store_n((int*)step, 3, __ATOMIC_RELEASE); }

int main(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  const hsa_agent_t agent = {(uint64_t)omp_get_interop_int(object, omp_ipr_device, NULL)};
  hsa_device_type_t type = HSA_DEVICE_TYPE_CPU;
  EXPECT(!hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type) && type == HSA_DEVICE_TYPE_GPU);
  hsa_queue_t* const queue = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  hsa_signal_t go = {0}, has_passed = {0};
  EXPECT(!hsa_signal_create(1, 0, NULL, &go) && !hsa_signal_create(1, 0, NULL, &has_passed));
  int* const step = llvm_omp_target_alloc_host(sizeof(int), 0);
  *step = 0;

#pragma omp target nowait is_device_ptr(step) depend(out : step[0])
  {
    pause_us(20000);
    __atomic_store_n(step, 1, __ATOMIC_RELAXED);
  }
#pragma omp interop use(object) nowait depend(inout : step[0])
  write_barrier(queue, (hsa_signal_t){0}, has_passed);
  write_barrier(queue, go, (hsa_signal_t){0});
#pragma omp interop use(object) nowait depend(inout : step[0])
#pragma omp target nowait is_device_ptr(step) depend(inout : step[0])
  __atomic_store_n(step, 2, __ATOMIC_RELAXED);

  while (hsa_signal_load_scacquire(has_passed) != 0) pause_us(100);
  EXPECT(__atomic_load_n(step, __ATOMIC_RELAXED) == 1);
  pause_us(20000);
  EXPECT(__atomic_load_n(step, __ATOMIC_RELAXED) == 1);
  hsa_signal_store_screlease(go, 0);
#pragma omp taskwait
  EXPECT(*step == 2);

  hsa_signal_t go_on;
  EXPECT(!hsa_signal_create(1, 0, NULL, &go_on));
  write_barrier(queue, go_on, (hsa_signal_t){0});
  EXPECT(sluice_enqueue_host_function(object, take_last_step, step) == SLUICE_SUCCESS);
  pause_us(20000);
  EXPECT(__atomic_load_n(step, __ATOMIC_RELAXED) == 2);
  hsa_signal_store_screlease(go_on, 0);
#pragma omp interop destroy(object)
  EXPECT(*step == 3);
}
