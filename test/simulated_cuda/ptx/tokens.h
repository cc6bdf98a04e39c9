#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "program.h"

namespace simulated::ptx {

/// The words and punctuation of one file, with a position. The text has to outlive it.
class Tokens {
 public:
  /// Lines may end in a zero, as they do in a cubin.
  explicit Tokens(std::string_view text) {
    const auto is_in_word = [](char letter) {
      return std::isalnum(letter) != 0 || std::string_view("_$%.").find(letter) != kNowhere;
    };
    while (!text.empty()) {
      std::size_t length = 1;
      if (text.starts_with("//")) {
        length = std::min(text.find_first_of(std::string_view("\n\0", 2)), text.size());
      } else if (std::isgraph(text[0]) != 0) {
        if (text[0] == '"') length = text.find('"', 1) + 1;
        while (is_in_word(text[0]) && length < text.size() && is_in_word(text[length])) ++length;
        words_.push_back(text.substr(0, length));
      }
      text.remove_prefix(length);
    }
  }

  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
    return position + ahead < words_.size() ? words_[position + ahead] : "";
  }
  std::string_view take() {
    if (peek().empty()) throw Fault("the PTX ends too soon");
    return words_[position++];
  }
  bool take_if(std::string_view word) {
    const bool is_next = peek() == word;
    position += is_next ? 1 : 0;
    return is_next;
  }
  void expect(std::string_view word) {
    if (!take_if(word)) throw Fault("cannot read the PTX at " + std::string(peek()));
  }
  void skip_past(std::string_view word) {
    while (take() != word) {
    }
  }
  /// To behind the brace that closes the next one.
  void skip_braces() {
    skip_past("{");
    for (int depth = 1; depth > 0;) {
      const std::string_view word = take();
      depth += (word == "{" ? 1 : 0) - (word == "}" ? 1 : 0);
    }
  }

  [[nodiscard]] bool is_at_number() const { return peek() == "-" || std::isdigit(peek()[0]) != 0; }
  /// A floating-point number is written as its bits, after 0f or 0d.
  std::uint64_t take_number() {
    const bool is_negative = take_if("-");
    const std::string word(take());
    const bool is_bits = word.size() > 2 && std::string_view("fFdD").find(word[1]) != kNowhere;
    const std::uint64_t value =
        is_bits ? std::stoull(word.substr(2), nullptr, 16) : std::stoull(word, nullptr, 0);
    return is_negative ? -value : value;
  }

  std::size_t position = 0;

 private:
  static constexpr std::size_t kNowhere = std::string_view::npos;

  std::vector<std::string_view> words_;
};

}  // namespace simulated::ptx
