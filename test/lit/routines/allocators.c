// LLVM's three kinds of memory, by their own routines and through libomp's allocators, and what
// omp_target_is_accessible says of them.
//
// A second argument says that pinning is sure to give memory another address for the device.
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t %{device} %if agent %{ moved %}
#include <string.h>

#include "test.h"

enum { kBytes = 4096 };

static void use_on_device(int* memory, int host_can_read) {
  EXPECT(omp_target_is_accessible(memory, kBytes, 0));
  int seen = 0;
  if (host_can_read) memory[1] = 41;
#pragma omp target is_device_ptr(memory) device(0)
  memory[0] = host_can_read ? memory[1] + 1 : 42;
#pragma omp target is_device_ptr(memory) map(from : seen) device(0)
  seen = memory[0];
  EXPECT(seen == 42 && (!host_can_read || memory[0] == 42));
}

int main(int argc, char** argv) {
  int* device = llvm_omp_target_alloc_device(kBytes, 0);
  int* pinned = llvm_omp_target_alloc_host(kBytes, 0);
  int* shared = llvm_omp_target_alloc_shared(kBytes, 0);
  use_on_device(device, 0);
  use_on_device(pinned, 1);
  use_on_device(shared, 1);
  llvm_omp_target_free_device(device, 0);
  llvm_omp_target_free_host(pinned, 0);
  llvm_omp_target_free_shared(shared, 0);

  const omp_allocator_handle_t allocators[] = {
      llvm_omp_target_device_mem_alloc, llvm_omp_target_host_mem_alloc,
      llvm_omp_target_shared_mem_alloc,
      omp_init_allocator(llvm_omp_target_shared_mem_space, 0, NULL)};
  for (int k = 0; k < 4; ++k) {
    omp_set_default_device(0);
    int* memory = omp_alloc(kBytes, allocators[k]);
    use_on_device(memory, k > 0);
    // libomp frees on whichever device is the default by then.
    omp_set_default_device(k % 2 ? omp_get_initial_device() : omp_get_num_devices() - 1);
    omp_free(memory, allocators[k]);
  }

  // The answer for ordinary memory differs between devices, but a yes has to be true.
  int* ordinary = calloc(kBytes, 1);
  EXPECT(omp_target_is_accessible(ordinary, kBytes, omp_get_initial_device()));
  EXPECT(!omp_target_is_accessible(ordinary, kBytes, omp_get_initial_device() + 1));
  if (omp_target_is_accessible(ordinary, kBytes, 0)) use_on_device(ordinary, 1);
  EXPECT(llvm_omp_target_lock_mem(ordinary, kBytes, 0) == ordinary);
  // HSA may give pinned memory another address for the GPU, and the software agent always does.
  const int is_accessible = omp_target_is_accessible(ordinary, kBytes, 0);
  EXPECT(argc > 2 ? !is_accessible : is_accessible || strcmp(argv[1], "hsa") == 0);
  if (is_accessible) use_on_device(ordinary, 1);
  llvm_omp_target_unlock_mem(ordinary, 0);
  free(ordinary);
}
