#include "transfer/observed_copy.h"

#include "support/address.h"
#include "support/origin.h"

namespace sluice {

trace::Operation::Label ObservedCopy::label(Direction direction, std::span<const Transfer> group,
                                            bool is_staged) {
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
  trace::Operation::Label made{.name = way + (first.empty() ? " device" : ": " + first)};
  if (group.size() > 1) made.name += " and " + std::to_string(group.size() - 1) + " more";
  made.arguments.text("direction", way).flag("staged", is_staged);
  made.totals.number("bytes", bytes).list("items", items);
  return made;
}

// Tools expect one operation for each variable, and none inside another.
void ObservedCopy::tell_tool(const Submission& submission, Direction direction,
                             std::span<const Transfer> group) {
  using Kind = ompt::DataOperation::Kind;
  for (const Transfer& each : group) {
    const ompt::DataOperation::End host{each.host};
    const ompt::DataOperation::End device{each.device, submission.device().number()};
    if (direction == Direction::to_device) {
      last_.emplace(submission.blocking() ? Kind::to_device : Kind::to_device_deferred, host,
                    device, each.total_bytes());
    } else {
      last_.emplace(submission.blocking() ? Kind::from_device : Kind::from_device_deferred, device,
                    host, each.total_bytes());
    }
  }
}

}  // namespace sluice
