#pragma once

#include <cstddef>

#include "context.h"

namespace simulated {

inline void* pointer_to(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// Whether the range is ordinary host memory. Throws if it starts in an allocation and leaves it,
/// or starts in one that has been freed.
bool is_pageable(CUdeviceptr address, std::size_t bytes);

/// Whether it is in memory that only the device may touch.
bool is_on_device(CUdeviceptr address);

// A module's variables are device memory while it is loaded.
void add_variable(const void* variable, std::size_t bytes, Context& context);
void remove_variable(const void* variable);

}  // namespace simulated
