#pragma once

#include <array>
#include <cstdint>

#include "backend/operation.h"
#include "backend/store_words.h"

namespace sluice::backend {

/// A few small copies, as the arguments of a device's store kernel. They are made in order.
class Stores {
 public:
  static constexpr std::size_t kMostBytes = kStoreWords * sizeof(std::uint64_t);

  /// How much of kMostBytes a copy of that size takes.
  static constexpr std::size_t room_for(std::size_t bytes) {
    return (2 * kWordBytes) + ((bytes + kWordBytes - 1) / kWordBytes * kWordBytes);
  }

  /// Returns where to put the data, or null if there is no room for it.
  [[nodiscard]] std::byte* try_add(void* to, std::size_t bytes);
  /// For data that the kernel is to read when it runs. False if there is no room.
  [[nodiscard]] bool try_add_indirect(void* to, const void* from, std::size_t bytes);
  [[nodiscard]] Arguments arguments() const { return std::as_bytes(std::span(words_)); }

  /// What the kernel does, for a device whose memory is the host's.
  static void carry_out(Arguments arguments);

 private:
  static constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

  std::array<std::uint64_t, kStoreWords> words_{};
  std::size_t used_bytes_ = 0;
};

}  // namespace sluice::backend
