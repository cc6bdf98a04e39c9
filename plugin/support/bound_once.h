#pragma once

#include <atomic>
#include <memory>

namespace sluice {

/// A value that is made by calling the dynamic loader, at its first use, and is never destroyed.
///
/// A function-local static would call the loader under its guard, and deadlock with a library's
/// constructor that holds the loader's lock and needs the same value. So nobody waits here: threads
/// that race each bind, and one result is kept. Declare it `constinit`.
template <class T>
class BoundOnce {
 public:
  /// `bind` returns a T. If it throws, the next call tries again.
  template <class Bind>
  const T& get(const Bind& bind) {
    const T* const known = value_.load(std::memory_order_acquire);
    return known != nullptr ? *known : bind_and_publish(bind);
  }

 private:
  // Out of line, so that `get` is small enough to be inlined.
  template <class Bind>
  [[gnu::cold, gnu::noinline]] const T& bind_and_publish(const Bind& bind) {
    const T* known = nullptr;
    auto mine = std::make_unique<const T>(bind());
    return value_.compare_exchange_strong(known, mine.get(), std::memory_order_acq_rel)
               ? *mine.release()
               : *known;
  }

  std::atomic<const T*> value_{nullptr};  // Release and acquire publish the value.
};

}  // namespace sluice
