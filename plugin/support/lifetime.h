#pragma once

#include <memory>

namespace sluice {

/// The process-wide instance of T. It is never destroyed, because static destructors may still
/// offload and the runtime's threads are never joined.
template <class T>
T& immortal() {
  static T* const instance = new T();
  return *instance;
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
