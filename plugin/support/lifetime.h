#pragma once

#include <atomic>
#include <memory>

namespace sluice {
namespace detail {

template <class T>
inline constinit std::atomic<T*> immortal_instance{nullptr};  // Release and acquire publish it.

// Out of line, so that each use of `immortal` is only a load and a test.
template <class T>
[[gnu::cold, gnu::noinline]] T& make_immortal() {
  static T* const instance = new T();
  immortal_instance<T>.store(instance, std::memory_order_release);
  return *instance;
}

}  // namespace detail

/// The process-wide instance of T. It is never destroyed, because static destructors may still
/// offload and the runtime's threads are never joined.
template <class T>
T& immortal() {
  T* const made = detail::immortal_instance<T>.load(std::memory_order_acquire);
  return made != nullptr ? *made : detail::make_immortal<T>();
}

/// Base for objects that others refer to by address.
class Immovable {
 public:
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;

 protected:
  Immovable() = default;
  ~Immovable() = default;
};

/// Calls the function as its scope ends, by a return or by an exception.
template <class Function>
struct ScopeExit : Immovable {
  explicit ScopeExit(Function at_exit) : function(at_exit) {}
  ~ScopeExit() { function(); }
  const Function function;
};

/// After a true result, the caller sees what the earlier owners did. `use_count` alone does not
/// ensure that.
template <class T>
bool is_only_owner(const std::shared_ptr<T>& pointer) {
  if (pointer.use_count() != 1) return false;
  std::shared_ptr<T>(pointer).reset();  // Lowering the count is an acquire.
  return true;
}

}  // namespace sluice
