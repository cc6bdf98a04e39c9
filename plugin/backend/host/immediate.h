#pragma once

#include <cstdint>
#include <functional>

#include "backend/backend.h"

namespace sluice::backend::host {

/// Carries out a host device's operations on the calling thread, be that a queue's or the
/// program's.
class Immediate final : public Operations {
 public:
  explicit Immediate(int device) : device_(device) {}

  void launch(const Function& function, const Geometry& geometry, Arguments arguments) override;
  void copy(void* to, const void* from, const Shape& shape) override;
  void fill(void* to, std::byte value, std::size_t bytes) override;
  bool try_copy_pageable(void* to, const void* from, std::size_t bytes) override;
  void call(std::function<void()> function) override { function(); }

 private:
  const int device_;
};

/// Runs `kernel` so that its parallel regions get at most `thread_limit` threads, if that is not
/// zero.
using KernelRunner = void (*)(std::uint32_t thread_limit, const std::function<void()>& kernel);
/// That takes the OpenMP runtime, which this layer does not know. To be called before any launch.
void set_kernel_runner(KernelRunner runner);

}  // namespace sluice::backend::host
