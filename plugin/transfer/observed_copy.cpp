#include "transfer/observed_copy.h"

#include "support/address.h"
#include "support/origin.h"

namespace sluice {
namespace {

using Kind = ompt::DataOperation::Kind;

Kind kind_of(const Submission& submission, Direction direction) {
  const bool is_nowait = submission.policy().is_nowait;
  if (direction == Direction::to_device)
    return is_nowait ? Kind::to_device_deferred : Kind::to_device;
  return is_nowait ? Kind::from_device_deferred : Kind::from_device;
}

trace::OperationScope::Label label_on_device(const char* name, const char* direction,
                                             std::size_t bytes) {
  return {name, trace::Members().text("direction", direction),
          trace::Members().number("bytes", bytes)};
}

}  // namespace

ObservedCopy::ObservedCopy(Submission& submission, const backend::Copy& copy, Device& to,
                           Device& from)
    : submission_(submission),
      traced_(
          "transfer",
          [&] { return label_on_device("device to device", "device", copy.shape.total_bytes()); }),
      last_(std::in_place, kind_of(submission, Direction::to_device),
            ompt::DataOperation::End{copy.from, from.number()},
            ompt::DataOperation::End{copy.to, to.number()}, copy.shape.total_bytes()) {
  if (checked_ == nullptr) return;
  const auto& [bytes, rows, to_pitch, from_pitch] = copy.shape;
  checked_->before_copy(submission, {&to, copy.to, to_pitch}, {&from, copy.from, from_pitch}, bytes,
                        rows, false);
}

ObservedCopy::ObservedCopy(Submission& submission, const backend::Fill& fill)
    : submission_(submission),
      traced_("transfer", [&] { return label_on_device("fill", "fill", fill.bytes); }) {
  if (checked_ != nullptr)
    checked_->before_copy(submission, {&submission.device(), fill.to}, {nullptr, nullptr},
                          fill.bytes, 1, false);
}

trace::OperationScope::Label ObservedCopy::label(Direction direction,
                                                 std::span<const Transfer> group, bool is_staged) {
  std::string items;
  std::size_t bytes = 0;
  for (const Transfer& each : group) {
    trace::Members item;
    item.text("variable", expression_in(each.name)).number("address", address_of(each.host));
    item.number("bytes", each.total_bytes()).flag("mapped", each.is_mapped);
    trace::add_element(items, item.braced());
    bytes += each.total_bytes();
  }
  const char* const way = direction == Direction::to_device ? "to" : "from";
  const std::string first = expression_in(group.front().name);
  trace::OperationScope::Label made{.name = way + (first.empty() ? " device" : ": " + first)};
  if (group.size() > 1) made.name += " and " + std::to_string(group.size() - 1) + " more";
  made.arguments.text("direction", way).flag("staged", is_staged);
  made.totals.number("bytes", bytes).list("items", items);
  return made;
}

// Tools expect one operation for each variable, and none inside another.
void ObservedCopy::tell_tool(Direction direction, std::span<const Transfer> group) {
  const bool uploads = direction == Direction::to_device;
  for (const Transfer& each : group) {
    const ompt::DataOperation::End host{each.host};
    const ompt::DataOperation::End device{each.device, submission_.device().number()};
    last_.emplace(kind_of(submission_, direction), uploads ? host : device, uploads ? device : host,
                  each.total_bytes());
  }
}

void ObservedCopy::tell_check(Direction direction, std::span<const Transfer> group) {
  const bool uploads = direction == Direction::to_device;
  for (const Transfer& each : group) {
    const check::Construct::End host{nullptr, each.host, each.host_pitch};
    const check::Construct::End device{&submission_.device(), each.device, each.device_pitch};
    checked_->before_copy(submission_, uploads ? device : host, uploads ? host : device, each.bytes,
                          each.rows, each.is_mapped);
  }
}

}  // namespace sluice
