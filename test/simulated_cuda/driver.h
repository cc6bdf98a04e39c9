#pragma once

#include <cuda.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <type_traits>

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

/// Holds the lock. ThreadSanitizer is not shown it, or any two calls would seem ordered.
struct Locked {
  Locked();
  Locked(const Locked&) = delete;
  ~Locked();
};

/// Gives up the lock for a while.
struct Unlocked {
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  ~Unlocked();
};

/// Gives up the lock until `signal` is notified, or sooner.
void sleep_on(std::condition_variable& signal);
/// Gives up the lock for a moment, to wait for what nobody announces.
void pause_briefly();

// These show ThreadSanitizer an order that CUDA promises, from one to the other.
void happens_before(const void* point);
void happens_after(const void* point);

/// Under SLUICE_SHUFFLE, now and then gives up the lock for a random time of at most `longest`.
void shuffle(std::chrono::microseconds longest);

/// Under SLUICE_SHUFFLE a random number, and otherwise zero.
std::uint64_t shuffle_seed();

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

/// State that outlives static destructors, from which programs still call the driver.
template <class T>
T& lasting() {
  static auto* const instance = new T;
  return *instance;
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
