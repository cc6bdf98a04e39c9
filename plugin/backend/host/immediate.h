#pragma once

#include <cstdint>
#include <functional>

#include "backend/backend.h"

namespace sluice::backend::host {

/// Carries out a host device's operations on the calling thread, be that a queue's or the
/// program's.
class Immediate final : public Executor {
 public:
  explicit Immediate(int device) : device_(device) {}

  static const Launch& store_kernel();

  void submit(Operation&& operation) override;
  void execute(const Launch& launch) const;

 private:
  static void execute(const Copy& copy);
  static void execute(const Fill& fill);
  static void execute(const HostCall& call) { call.function(); }

  const int device_;
};

/// Runs `kernel` so that its parallel regions get at most `thread_limit` threads, if that is not
/// zero.
using KernelRunner = void (*)(std::uint32_t thread_limit, const std::function<void()>& kernel);
/// Limiting threads takes the OpenMP runtime, which this layer does not know. To be called before
/// any launch.
void set_kernel_runner(KernelRunner runner);

}  // namespace sluice::backend::host
