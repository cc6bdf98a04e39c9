#include "trace/node.h"

#include <algorithm>

namespace sluice::trace {
namespace {

std::atomic<std::uint64_t> last_number{0};  // Relaxed: it only has to give each its own.

}  // namespace

Node::Node() : anchor_(std::make_shared<Anchor>()) {
  anchor_->number = last_number.fetch_add(1, std::memory_order_relaxed) + 1;
}

Members Node::edges() const {
  std::string numbers;
  for (const auto& predecessor : after_) add_element(numbers, std::to_string(predecessor->number));
  return std::move(Members().number("task", number()).list("after", numbers));
}

void Node::note_span_end(Time end) const {
  anchor_->end.store(std::max(end, anchor_->end.load(std::memory_order_relaxed)),
                     std::memory_order_relaxed);
  anchor_->untimed_spans.fetch_sub(1, std::memory_order_release);
}

std::optional<Time> Node::predecessors_end() const {
  Time latest = 0;
  for (const auto& predecessor : after_) {
    if (predecessor->untimed_spans.load(std::memory_order_acquire) > 0) return std::nullopt;
    latest = std::max(latest, predecessor->end.load(std::memory_order_relaxed));
  }
  return latest;
}

}  // namespace sluice::trace
