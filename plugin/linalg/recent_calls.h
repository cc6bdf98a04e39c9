#pragma once

#include <array>

#include "linalg/reader.h"

namespace sluice::linalg {

/// Reads the calls of one queue. Loops repeat a few forms, so if a call differs from a recent one
/// only in its addresses, nothing else is read again. Not thread safe.
class RecentCalls {
 public:
  /// As `read_call`. The result lasts until the next reading.
  Call& read(const Request& request, std::span<const Word> words);

 private:
  struct Recent {
    /// False if the call has another form, or if an address needs a message.
    [[nodiscard]] bool try_to_repeat(const Request& request, std::span<const Word> given);

    Call call;
    std::array<Word, kMostArguments> words{};  // As the program gave them.
  };

  std::array<Recent, kMostCallsInTurn> recent_;
  std::uint64_t readings_ = 0;
};

}  // namespace sluice::linalg
