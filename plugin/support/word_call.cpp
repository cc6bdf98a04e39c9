#include "support/word_call.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.h"

namespace sluice {
namespace {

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

template <std::size_t Count>
bool call_if_enough(AnyFunction function, std::span<void* const> words) {
  if (words.size() > Count) return false;
  call_padded(function, words, std::make_index_sequence<Count>{});
  return true;
}

}  // namespace

void call_with_words(AnyFunction function, std::span<void* const> words) {
  if (call_if_enough<6>(function, words) || call_if_enough<24>(function, words) ||
      call_if_enough<128>(function, words) || call_if_enough<kMostWordArguments>(function, words)) {
    return;
  }
  throw Error("a region has ", words.size(), " arguments; the limit is ", kMostWordArguments);
}

}  // namespace sluice
