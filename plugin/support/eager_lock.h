#pragma once

#include <mutex>

namespace sluice {

/// For a lock that is held for less time than it takes to fall asleep on it.
inline std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  constexpr int kAttempts = 500;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
    __builtin_ia32_pause();
  }
  return std::unique_lock(mutex);
}

}  // namespace sluice
