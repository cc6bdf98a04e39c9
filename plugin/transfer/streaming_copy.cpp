#include "transfer/streaming_copy.h"

#include <cstring>

#include "support/address.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace sluice {

#ifdef __x86_64__

namespace {

constexpr std::size_t kLineBytes = 64;
constexpr std::size_t kReadAheadBytes = 1024;
// The fence at the end costs as much as copying a few thousand bytes.
constexpr std::size_t kLeastBytes = std::size_t{32} << 10;

}  // namespace

void streaming_copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
  if (bytes >= kLeastBytes) {
    done = (kLineBytes - (address_of(to) % kLineBytes)) % kLineBytes;
    std::memcpy(to, from, done);
    for (; bytes - done >= kLineBytes; done += kLineBytes) {
      __builtin_prefetch(pointer_to(address_of(from) + done + kReadAheadBytes));
      auto* const line = reinterpret_cast<__m128i*>(to + done);
      const auto* const source = reinterpret_cast<const __m128i_u*>(from + done);
      for (std::size_t i = 0; i < kLineBytes / sizeof *line; ++i) {
        _mm_stream_si128(line + i, _mm_loadu_si128(source + i));
      }
    }
    _mm_sfence();  // A release does not order such stores.
  }
  std::memcpy(to + done, from + done, bytes - done);
}

#else

// Arm's server cores notice a run of whole lines by themselves, and then do not read them.
void streaming_copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

#endif

}  // namespace sluice
