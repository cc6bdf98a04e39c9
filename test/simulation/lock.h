#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>

/// What the simulated CUDA driver and the software agent for HSA share. Each has its own copy of
/// the one lock that guards all of its state.
namespace simulated {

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

// These show ThreadSanitizer an order that the vendor promises, from one to the other.
void happens_before(const void* point);
void happens_after(const void* point);

/// Under SLUICE_SHUFFLE, now and then gives up the lock for a random time of at most `longest`.
void shuffle(std::chrono::microseconds longest);

/// Under SLUICE_SHUFFLE a random number, and otherwise zero.
std::uint64_t shuffle_seed();

/// Reads SLUICE_SHUFFLE. A child that is forked from now on has the lock free, and calls
/// `in_child`.
void start_simulation(void (*in_child)());

/// State that outlives static destructors, from which programs still call the driver.
template <class T>
T& lasting() {
  static auto* const instance = new T;
  return *instance;
}

}  // namespace simulated
