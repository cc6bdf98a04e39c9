#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <type_traits>

#include "../simulation/lock.h"

/// A libcuda.so.1 that executes on the host; docs/testing.md lists the rules that it enforces.
///
/// One lock guards all of its state. Every function expects it to be held, unless it says
/// otherwise.
namespace simulated {

/// Thrown to end a call with that result.
struct Failure {
  CUresult result;
};

inline void require(bool holds, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!holds) throw Failure{otherwise};
}

/// Whether the exit handler has begun.
bool is_shut_down();
/// Throws unless this thread may call the driver now.
void require_usable();

/// The body of an entry point. Takes the lock.
template <class Body>
CUresult call(const Body& body) {
  const Locked locked;
  try {
    require_usable();
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return CUDA_SUCCESS;
    } else {
      return body();
    }
  } catch (const Failure& failure) {
    return failure.result;
  }
}

/// The objects that the program has handles of.
template <class Handle, class T>
class Handles {
 public:
  static Handle add(std::shared_ptr<T> object) {
    auto* const handle = reinterpret_cast<Handle>(object.get());
    live().emplace(handle, std::move(object));
    return handle;
  }
  static std::shared_ptr<T> get(Handle handle) {
    const auto found = live().find(handle);
    require(found != live().end(), CUDA_ERROR_INVALID_HANDLE);
    return found->second;
  }
  static std::shared_ptr<T> remove(Handle handle) {
    std::shared_ptr<T> object = get(handle);
    live().erase(handle);
    return object;
  }

 private:
  static auto& live() { return lasting<std::map<Handle, std::shared_ptr<T>>>(); }
};

}  // namespace simulated
