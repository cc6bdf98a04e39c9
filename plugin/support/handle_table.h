#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "support/address.h"
#include "support/error.h"
#include "support/lifetime.h"
#include "support/spin_lock.h"

namespace sluice {

/// The objects of one type that the program has. Handles are serial numbers, not addresses, so
/// that a stale one never names a newer object. Thread safe.
template <class T, Address kBeforeFirstHandle>
class HandleTable : Immovable {
 public:
  void* add(std::shared_ptr<T> object) {
    const std::lock_guard lock(mutex_);
    void* const handle = pointer_to(++last_handle_);
    by_handle_.emplace(handle, std::move(object));
    return handle;
  }

  /// Null if `handle` is not a live object.
  std::shared_ptr<T> find(const void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = by_handle_.find(handle);
    return found == by_handle_.end() ? nullptr : found->second;
  }

  /// Throws an Error whose cause is bad_argument if `handle` is not live. `name` is the argument's.
  std::shared_ptr<T> require(const void* handle, const char* name) {
    if (auto found = find(handle)) return found;
    throw Error(Error::Cause::bad_argument, name,
                handle == nullptr ? " is null" : " was never created, or is destroyed");
  }

  /// Returns the object, or null, and ends its handle.
  std::shared_ptr<T> remove(const void* handle) {
    const std::lock_guard lock(mutex_);
    auto removed = by_handle_.extract(handle);
    return removed ? std::move(removed.mapped()) : nullptr;
  }

 private:
  SpinLock mutex_;  // Guards both fields.
  std::unordered_map<const void*, std::shared_ptr<T>> by_handle_;
  Address last_handle_ = kBeforeFirstHandle;
};

}  // namespace sluice
