#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/address.h"
#include "support/lifetime.h"

namespace sluice {

/// Keeps each thread's latest answers from a table that seldom changes. Even a shared lock on the
/// table would cost each region two atomic operations, on a word that all threads write.
template <class Value>
class LookupCache : Immovable {
 public:
  struct Key {
    const void* address = nullptr;
    const void* qualifier = nullptr;  // For a table whose answers depend on a second address.

    bool operator==(const Key&) const = default;
  };

  /// Calls `look_up`, which takes the table's lock, unless this thread still has its answer.
  template <class LookUp>
  Value find(Key key, const LookUp& look_up) {
    Slot& slot = slots[address_of(key.address) % kSlots];
    const std::uint64_t version = version_.load(std::memory_order_acquire);
    if (slot.version != version || slot.key != key) slot = {version, key, look_up()};
    return slot.value;
  }

  /// To be called under the table's lock, with each change.
  void invalidate() { version_.store(new_version(), std::memory_order_release); }

 private:
  static constexpr std::size_t kSlots = 31;  // A prime, since addresses are aligned.

  struct Slot {
    std::uint64_t version = 0;
    Key key;
    Value value{};
  };

  // The caches share a thread's slots, so no two of them may have the same version.
  static std::uint64_t new_version() {
    static std::atomic<std::uint64_t> last{0};  // Relaxed: it only tells them apart.
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
  }

  static inline thread_local constinit std::array<Slot, kSlots> slots{};
  // Release and acquire: whoever sees a version takes the table's lock after that change.
  std::atomic<std::uint64_t> version_{new_version()};
};

}  // namespace sluice
