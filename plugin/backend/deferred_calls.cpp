#include "backend/deferred_calls.h"

#include <cassert>

namespace sluice::backend {

DeferredCalls::~DeferredCalls() {
  while (!empty()) take().reset();
}

DeferredCalls::Taken DeferredCalls::take() {
  assert(!empty());
  if (next_ == blocks_.front().size()) {
    blocks_.pop_front();
    next_ = 0;
  }
  Taken call(std::launder(reinterpret_cast<Call*>(&blocks_.front()[next_])));
  next_ += call->room();
  --count_;
  return call;
}

void DeferredCalls::add_block(std::size_t least_bytes) {
  constexpr std::size_t kUsualBytes = 4096;
  std::vector<std::byte> block;
  block.reserve(std::max(least_bytes, kUsualBytes));
  blocks_.push_back(std::move(block));
}

std::byte* DeferredCalls::append(std::size_t bytes) {
  if (blocks_.back().size() + bytes > blocks_.back().capacity()) add_block(bytes);
  std::vector<std::byte>& block = blocks_.back();
  block.resize(block.size() + bytes);
  ++count_;
  return &block[block.size() - bytes];
}

}  // namespace sluice::backend
