#pragma once

#include <cstdint>
#include <list>
#include <optional>

namespace simulated {

class Stream;

/// The waits for a value in memory of one context, and the other work that they hold up.
/// Operations are named by numbers that rise in the order of submission.
class Gates {
 public:
  /// From CUDA_DEVICE_MAX_CONNECTIONS.
  static void read_channel_count();

  /// Operation `number` waits until `*word` is at least `value`.
  void add(std::uint64_t number, const Stream& stream, const std::uint32_t* word,
           std::uint32_t value);
  void note_copy(std::uint64_t number, const Stream& stream);

  /// Whether the operation is a closed gate, finds every channel blocked by an earlier one, or is a
  /// copy that follows one which is behind a closed gate.
  [[nodiscard]] bool hold_up(std::uint64_t number, bool is_copy);

 private:
  struct Gate {
    std::uint64_t number;
    const Stream* stream;
    const std::uint32_t* word;
    std::uint32_t value;
    std::optional<std::uint64_t> first_copy_behind;
  };

  std::list<Gate> closed_;
};

}  // namespace simulated
