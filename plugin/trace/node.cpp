#include "trace/node.h"

#include <atomic>

namespace sluice::trace {
namespace {

std::atomic<std::uint64_t> last_number{0};  // Relaxed: it only has to give each its own.

}  // namespace

Node::Node() : anchor_(std::make_shared<Anchor>()) {
  anchor_->number = last_number.fetch_add(1, std::memory_order_relaxed) + 1;
}

Members Node::identity() const { return std::move(Members().number("task", anchor_->number)); }

Members Node::edges() const {
  std::string numbers;
  for (const auto& predecessor : after_) add_element(numbers, std::to_string(predecessor->number));
  return std::move(identity().list("after", numbers));
}

}  // namespace sluice::trace
