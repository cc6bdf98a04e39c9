#include "transfer/transfer.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "support/address.h"
#include "transfer/streaming_copy.h"

namespace sluice {
namespace {

// A small transfer is likely to be in the caches, and to be wanted there.
void copy_part(const Transfer& whole, std::byte* to, const std::byte* from, std::size_t bytes) {
  if (whole.total_bytes() > kSmallTransferBytes) {
    streaming_copy(to, from, bytes);
  } else {
    std::memcpy(to, from, bytes);
  }
}

/// Cuts the range of the packed form into pieces. Calls `data(host, offset, bytes)` for those that
/// are copied, and `pointer(device_bytes, offset, bytes)` for those in attached pointers. Offsets
/// count from `begin`.
template <class Data, class Pointer>
void for_each_piece(const Transfer& transfer, std::size_t begin, std::size_t end, const Data& data,
                    const Pointer& pointer) {
  assert(begin <= end && end <= transfer.total_bytes());
  assert(transfer.rows == 1 || transfer.attached.empty());
  auto next = std::ranges::partition_point(transfer.attached, [&](const auto& attached) {
    return attached.offset + kPointerBytes <= begin;
  });
  for (std::size_t at = begin, stop = 0; at < end; at = stop) {
    const std::size_t pointer_at = next == transfer.attached.end() ? end : next->offset;
    if (pointer_at <= at) {
      stop = std::min(pointer_at + kPointerBytes, end);
      const auto* const value = reinterpret_cast<const std::byte*>(&next++->device_value);
      pointer(value + (at - pointer_at), at - begin, stop - at);
    } else {
      const std::size_t row = at / transfer.bytes;
      const std::size_t column = at % transfer.bytes;
      stop = std::min({at - column + transfer.bytes, pointer_at, end});
      data(transfer.host + (row * transfer.host_pitch) + column, at - begin, stop - at);
    }
  }
}

}  // namespace

void Transfer::pack(std::size_t begin, std::size_t end, std::byte* staging) const {
  const auto copy = [&](const std::byte* from, std::size_t offset, std::size_t count) {
    copy_part(*this, staging + offset, from, count);
  };
  for_each_piece(*this, begin, end, copy, copy);
}

// The host's pointers are stepped over, not put back afterwards: other tasks may be reading them.
void Transfer::unpack(std::size_t begin, std::size_t end, const std::byte* staging) const {
  for_each_piece(
      *this, begin, end,
      [&](std::byte* to, std::size_t offset, std::size_t count) {
        copy_part(*this, to, staging + offset, count);
      },
      [](const std::byte* /*value*/, std::size_t /*offset*/, std::size_t /*count*/) {});
}

}  // namespace sluice
