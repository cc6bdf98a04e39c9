#pragma once

#include "backend/hsa/dispatch_times.h"
#include "backend/hsa/pools.h"

namespace sluice::backend::hsa {

/// What the modules, queues and events of one device share.
struct Device : Immovable {
  Device(Memory& all_memory, const Gpu& own_gpu, std::size_t own_number)
      : memory(all_memory), gpu(own_gpu), number(own_number) {}

  Memory& memory;
  const Gpu& gpu;
  const std::size_t number;
  SignalPool signals;
  ArgumentPool arguments{memory};
  DispatchTimes dispatch_times{gpu.agent};
};

}  // namespace sluice::backend::hsa
