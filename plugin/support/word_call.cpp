#include "support/word_call.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.h"

namespace sluice {
namespace {

constexpr std::size_t kMostWordArguments = 1024;

template <std::size_t>
using Word = void*;

// The caller removes arguments from the stack, so the callee never notices the padding.
template <std::size_t... Index>
__attribute__((noinline, no_sanitize("undefined"))) void call_padded(
    AnyFunction function, std::span<void* const> words, std::index_sequence<Index...> /*count*/) {
  std::array<void*, sizeof...(Index)> padded{};
  std::ranges::copy(words, padded.begin());
  void* const* const word = padded.data();
  reinterpret_cast<void (*)(Word<Index>...)>(function)(word[Index]...);
}

}  // namespace

void call_with_words(AnyFunction function, std::span<void* const> words) {
  if (words.size() <= 6) return call_padded(function, words, std::make_index_sequence<6>{});
  if (words.size() <= 24) return call_padded(function, words, std::make_index_sequence<24>{});
  if (words.size() <= 128) return call_padded(function, words, std::make_index_sequence<128>{});
  if (words.size() <= kMostWordArguments) {
    return call_padded(function, words, std::make_index_sequence<kMostWordArguments>{});
  }
  throw Error("a region has ", words.size(), " arguments; the limit is ", kMostWordArguments);
}

}  // namespace sluice
