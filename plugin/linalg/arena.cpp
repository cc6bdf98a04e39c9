#include "linalg/arena.h"

#include <algorithm>

namespace sluice::linalg {

void Arena::begin_call() {
  taken_by_call_ = 0;
  if (kind_ == backend::MemoryKind::device) used_ = 0;
}

std::byte* Arena::take(std::size_t bytes) {
  constexpr std::size_t kLeastBlockBytes = std::size_t{64} << 10;
  bytes = backend::aligned(bytes);
  taken_by_call_ += bytes;
  if (in_use_.empty()) {
    if (auto block = current_.lock()) in_use_.push_back(std::move(block));
  }
  if (in_use_.empty() || bytes > capacity_ - used_) {
    // With room for the whole call, so that the next like it needs no other block.
    const std::size_t capacity = std::max(kLeastBlockBytes, taken_by_call_);
    current_ =
        in_use_.emplace_back(std::make_shared<const Buffer>(device_.allocate(capacity, kind_)));
    capacity_ = capacity;
    used_ = 0;
  }
  return in_use_.back()->data() + std::exchange(used_, used_ + bytes);
}

void Arena::leave_to(const Stream& stream) {
  for (auto& block : in_use_) stream.keep(std::move(block));
  in_use_.clear();
}

}  // namespace sluice::linalg
