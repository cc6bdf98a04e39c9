#include "linalg/arena.h"

#include <algorithm>
#include <cassert>

namespace sluice::linalg {

using backend::MemoryKind;

void Arena::begin_call() {
  taken_by_call_ = 0;
  if (kind_ == MemoryKind::device) used_ = 0;
}

std::byte* Arena::take(std::size_t bytes) {
  bytes = backend::aligned(bytes);
  if (in_use_.empty()) {
    if (auto block = current_.lock()) in_use_.push_back(std::move(block));
  }
  const bool fits = !in_use_.empty() && bytes <= capacity_ - used_;
  if (taken_by_call_ == 0) first_block_of_call_ = in_use_.size() - (fits ? 1 : 0);
  // A new block has room for the whole call, so that the next like it needs no other block.
  if (!fits) add_block(taken_by_call_ + bytes);
  assert(bytes <= capacity_ - used_);
  taken_by_call_ += bytes;
  return in_use_.back()->data() + std::exchange(used_, used_ + bytes);
}

void Arena::leave_to_stream() {
  for (auto& block : in_use_) {
    kind_ == MemoryKind::device ? block->keep_until(stream_.tail())
                                : stream_.keep(std::move(block));
  }
  in_use_.clear();
  pass_.reset();
}

void Arena::add_block(std::size_t bytes) {
  constexpr std::size_t kLeastBlockBytes = std::size_t{64} << 10;
  bytes = std::max(bytes, kLeastBlockBytes);
  const bool on_device = kind_ == MemoryKind::device;
  const auto add = [&](std::size_t capacity) {
    current_ = in_use_.emplace_back(std::make_shared<const Buffer>(
        memory_.take(capacity, kind_, on_device ? &stream_ : nullptr)));
    capacity_ = capacity;
    used_ = 0;
  };
  if (!in_use_.empty()) {
    // Outgrown blocks stay until their calls have finished, so there must not be many.
    if (has_memory_for([&] { add(on_device ? std::max(bytes, 2 * capacity_) : bytes); })) return;
    leave_earlier_blocks();
  }
  if (!on_device) {
    memory_.making_room([&] { add(bytes); });
    return;
  }
  pass_.reset();
  try {
    pass_ = memory_.claim([&] { add(bytes); });
  } catch (const Error&) {
    if (!in_use_.empty()) pass_ = memory_.arbiter().pass();
    throw;
  }
}

void Arena::leave_earlier_blocks() {
  stream_.fence();
  const auto end =
      in_use_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_block_of_call_, 0));
  for (auto block = in_use_.begin(); block != end; ++block) (*block)->keep_until(stream_.tail());
  in_use_.erase(in_use_.begin(), end);
}

}  // namespace sluice::linalg
