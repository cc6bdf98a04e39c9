#pragma once

#include <stdint.h>

/// How a loop's iterations are shared out among teams or threads, here called parts. Nothing in it
/// needs a GPU, so the unit tests check it on the host.
namespace sluice {

template <unsigned Bytes>
struct CounterTypes {
  using Signed = int64_t;
  using Unsigned = uint64_t;
};
template <>
struct CounterTypes<sizeof(int32_t)> {
  using Signed = int32_t;
  using Unsigned = uint32_t;
};
template <class Counter>
using Signed = typename CounterTypes<sizeof(Counter)>::Signed;
template <class Counter>
using Unsigned = typename CounterTypes<sizeof(Counter)>::Unsigned;

template <class Number>
constexpr Number smaller(Number one, Number other) {
  return one < other ? one : other;
}

template <class Number>
constexpr Number saturated_product(Number one, Number other) {
  Number product = 0;
  return __builtin_mul_overflow(one, other, &product) ? ~Number{0} : product;
}

/// The iterations from `first` to `last`. The compilers count from zero in steps of one, with a
/// type that also holds `last + 1`.
template <class Counter>
struct Range {
  using Count = Unsigned<Counter>;

  [[nodiscard]] constexpr Count count() const { return static_cast<Count>(last - first) + 1; }

  /// At most `most` iterations, from `offset` on. If there are none, `first` is `last + 1`.
  [[nodiscard]] constexpr Range piece(Count offset, Count most) const {
    const Count skipped = smaller(offset, count());
    const Counter start = first + static_cast<Counter>(skipped);
    return {start, start + static_cast<Counter>(smaller(most, count() - skipped)) - 1};
  }

  Counter first;
  Counter last;
};

/// What one part gets of a loop: a chunk, and the same again at each further stride.
template <class Counter>
struct Share {
  Range<Counter> chunk;
  Unsigned<Counter> stride;
  bool has_last;  // The loop's last iteration is among its own.
};

/// The stride that takes `from` just past the loop's end, and so cannot overflow.
template <class Counter>
constexpr Unsigned<Counter> stride_to_end(Counter from, Range<Counter> loop) {
  return Range<Counter>{from, loop.last}.count();
}

/// One chunk for each part. Their sizes differ by at most one.
template <class Counter>
constexpr Share<Counter> share_evenly(Range<Counter> loop, uint32_t parts, uint32_t part) {
  using Count = Unsigned<Counter>;
  const Count least = loop.count() / parts;
  const Count longer = loop.count() % parts;
  const Count size = least + (part < longer ? 1 : 0);
  const Range<Counter> chunk = loop.piece((part * least) + smaller<Count>(part, longer), size);
  return {chunk, stride_to_end(chunk.first, loop), size > 0 && chunk.last == loop.last};
}

/// The parts take turns at chunks of that size.
template <class Counter>
constexpr Share<Counter> share_in_turns(Range<Counter> loop, Unsigned<Counter> size,
                                        Unsigned<Counter> parts, uint32_t part) {
  using Count = Unsigned<Counter>;
  const Range<Counter> chunk = loop.piece(saturated_product<Count>(part, size), size);
  return {chunk, smaller(saturated_product<Count>(parts, size), stride_to_end(chunk.first, loop)),
          (loop.count() - 1) / size % parts == part};
}

/// The size of a guided schedule's next chunk.
constexpr uint64_t guided_size(uint64_t iterations_left, uint64_t least, uint32_t parts) {
  const uint64_t size = iterations_left / (uint64_t{2} * parts);
  return size > least ? size : least;
}

/// Calls `body` with that part's numbers below `count`, at which the parts take turns one by one.
template <class Count, class Body>
constexpr void for_each_in_turns(Count count, uint64_t parts, uint64_t part, const Body& body) {
  if (part >= count) return;
  const auto stride = static_cast<Count>(smaller<uint64_t>(parts, count));
  for (auto number = static_cast<Count>(part);; number += stride) {
    body(number);
    if (number >= count - stride) return;
  }
}

}  // namespace sluice
