#pragma once

#include <atomic>
#include <string>

#include "support/lifetime.h"

/// Ranges for NVIDIA's profilers, in the domain "Sluice".
namespace sluice::nvtx {

/// Looks for a profiler, which may take the loader's lock.
void attach();

/// On the calling thread, for as long as it lives.
class Range : Immovable {
 public:
  /// `name()` is called only under a profiler.
  template <class Name>
  explicit Range(const Name& name) : domain_(attached_domain.load(std::memory_order_acquire)) {
    if (domain_ != nullptr) [[unlikely]]
      push(name());
  }
  ~Range() {
    if (domain_ != nullptr) [[unlikely]]
      pop();
  }

 private:
  friend void attach();

  void push(const std::string& name) const;
  void pop() const;

  // Release and acquire publish the profiler's set-up.
  static inline std::atomic<void*> attached_domain{nullptr};
  void* const domain_;
};

}  // namespace sluice::nvtx
