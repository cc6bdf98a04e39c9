#pragma once

#include <stdint.h>

/// What the runtime and a GPU's device library tell each other. LLVM's library and Sluice's own use
/// the same layouts. Sluice's includes this file, and has no C++ standard library.
namespace sluice {

/// The start of `<kernel>_kernel_environment`, which the compiler writes.
struct KernelEnvironment {
  uint8_t uses_state_machine;  // Zero if the optimiser has written a loop for the workers.
  uint8_t may_nest;
  uint8_t mode;
  int32_t min_threads;
  int32_t max_threads;
  int32_t min_teams;
  int32_t max_teams;
  int32_t reduction_record_bytes;
  int32_t reduction_records;  // Clang 23 lacks it, and expects a record for each team.
};

/// What a kernel with a reduction across teams finds at its extra parameter.
struct LaunchEnvironment {
  uint32_t arrived_teams;  // Atomic and relaxed, between fences. Both counters start at zero.
  uint32_t iteration;
  void* reduction_records;
};

/// The launch environment of clang 23, which a kernel with dynamic shared memory also gets.
struct LaunchEnvironment23 {
  void* reduction_records;
  void* stand_in_for_shared_memory;
  uint32_t arrived_teams;  // Atomic and relaxed, between fences. It starts at zero.
  uint32_t dynamic_shared_bytes;
  uint64_t kind_of_stand_in;  // Zero for none.
};

/// The two addresses of a function that is `declare target indirect`.
struct AddressPair {
  uintptr_t host;
  uintptr_t device;
};

/// `__omp_rtl_device_environment`, which the runtime fills in when it loads an image.
struct DeviceEnvironment {
  uint32_t debug_kind;
  uint32_t device_count;
  uint32_t device_number;
  uint32_t dynamic_shared_bytes;
  uint64_t clock_frequency;
  AddressPair* indirect_functions;  // In order of host address.
  uint64_t indirect_function_count;
  uint64_t hardware_parallelism;
};

}  // namespace sluice
