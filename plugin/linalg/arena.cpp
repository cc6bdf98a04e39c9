#include "linalg/arena.h"

#include <algorithm>

namespace sluice::linalg {
namespace {

using backend::MemoryKind;

/// The arenas that hold memory. A device cannot wait for their streams, which foreign work may
/// stall.
struct Holders : RollingJoin {};

}  // namespace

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
  // With room for the whole call, so that the next like it needs no other block.
  if (!fits) add_block(taken_by_call_ + bytes);
  taken_by_call_ += bytes;
  enter_holders();
  return in_use_.back()->data() + std::exchange(used_, used_ + bytes);
}

void Arena::leave_to_stream() {
  for (auto& block : in_use_) stream_.keep(std::move(block));
  in_use_.clear();
  leave_holders();
}

void Arena::add_block(std::size_t bytes) {
  constexpr std::size_t kLeastBlockBytes = std::size_t{64} << 10;
  bytes = std::max(bytes, kLeastBlockBytes);
  // Outgrown blocks stay until their calls have finished, so there must not be many.
  const bool grows = kind_ == MemoryKind::device && !in_use_.empty();
  const std::size_t generous = grows ? std::max(bytes, 2 * capacity_) : bytes;
  std::optional<Buffer> buffer = device_.try_allocate(generous, kind_);
  const std::size_t capacity = buffer ? generous : bytes;
  current_ = in_use_.emplace_back(
      std::make_shared<const Buffer>(buffer ? std::move(*buffer) : allocate_patiently(bytes)));
  capacity_ = capacity;
  used_ = 0;
}

Buffer Arena::allocate_patiently(std::size_t bytes) {
  constexpr int kMostRounds = 64;  // In each, another queue may take what has come back.
  stream_.fence();
  stream_.tail().wait();
  in_use_.erase(in_use_.begin(), in_use_.begin() + static_cast<std::ptrdiff_t>(
                                                       std::exchange(first_block_of_call_, 0)));
  leave_holders();
  std::optional<Buffer> buffer;
  const auto attempt = [&] { buffer.emplace(device_.allocate(bytes, kind_)); };
  for (int round = 0; kind_ == MemoryKind::device && round < kMostRounds; ++round) {
    const bool others_held_some = immortal<Holders>().wait();
    if (has_memory_for(attempt) && buffer) return std::move(*buffer);
    if (!others_held_some && round > 0) break;
  }
  return device_.allocate(bytes, kind_);
}

void Arena::enter_holders() {
  if (holders_ != nullptr || kind_ != MemoryKind::device) return;
  holders_ = &immortal<Holders>().current();
  holders_->expect();
}

void Arena::leave_holders() {
  if (holders_ != nullptr) std::exchange(holders_, nullptr)->arrive(stream_.tail());
}

}  // namespace sluice::linalg
