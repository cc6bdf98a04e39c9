#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "support/address.h"

namespace sluice::linalg {

inline constexpr std::size_t kMostOperands = 4;

/// The addresses of one problem.
struct Problem {
  std::array<std::byte*, kMostOperands> operands{};
  std::byte* result = nullptr;  // Null also if a later call would overwrite it unread.
  std::uint64_t call = 0;       // The number of its call, among those of the queue.

  bool operator==(const Problem&) const = default;
};

/// The problems of merged calls. Those of most loops lie at even distances, and then take no room,
/// which spares the program's thread a page fault for every few dozen calls.
class ProblemList {
 public:
  [[nodiscard]] std::size_t size() const { return even_ + rest_.size(); }
  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] Problem& back() { return rest_.back(); }

  [[nodiscard]] Problem operator[](std::size_t index) const {
    return index < even_ ? even_problem(index) : rest_[index - even_];
  }

  void push_back(const Problem& problem) {
    if (rest_.size() == 1 && try_count_as_even(rest_.back())) {
      rest_.back() = problem;
    } else {
      rest_.push_back(problem);
    }
  }

  /// Whether the addresses that `select` takes from the problems start at `first`, and are
  /// `distance` apart.
  [[nodiscard]] bool is_spaced(const auto& select, Address first, std::size_t distance) const {
    // If two of the even problems are in their places, so are the other even ones.
    for (std::size_t i = 0; i < size(); i = i == 0 ? 1 : std::max(i + 1, even_)) {
      if (address_of(select((*this)[i])) != first + (i * distance)) return false;
    }
    return true;
  }

 private:
  using Words = std::array<Address, sizeof(Problem) / sizeof(Address)>;

  [[nodiscard]] Problem even_problem(std::size_t index) const {
    Words words = start_;
    for (std::size_t i = 0; i < words.size(); ++i) words[i] += index * distances_[i];
    return std::bit_cast<Problem>(words);
  }

  bool try_count_as_even(const Problem& problem) {
    const auto words = std::bit_cast<Words>(problem);
    if (even_ == 0) start_ = words;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (even_ == 1) distances_[i] = words[i] - start_[i];
      if (words[i] != start_[i] + (even_ * distances_[i])) return false;
    }
    ++even_;
    return true;
  }

  Words start_{};
  Words distances_{};  // They wrap around if they are negative.
  std::size_t even_ = 0;
  std::vector<Problem> rest_;  // Those after the even ones. The last is always here.
};

}  // namespace sluice::linalg
