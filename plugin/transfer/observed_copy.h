#pragma once

#include <optional>
#include <span>

#include "device/submission.h"
#include "trace/ompt.h"
#include "trace/scopes.h"
#include "transfer/transfer.h"

namespace sluice {

/// Shows the trace and an OMPT tool the transfers that are enqueued, as one copy, while it lives.
class ObservedCopy : Immovable {
 public:
  ObservedCopy(const Submission& submission, Direction direction, std::span<const Transfer> group,
               bool is_staged)
      : traced_("transfer", [&] { return label(direction, group, is_staged); }) {
    if (ompt::has_tool()) [[unlikely]]
      tell_tool(submission, direction, group);
  }
  /// From one device's memory to that of the same or another.
  ObservedCopy(const Submission& submission, const backend::Copy& copy, int to_device,
               int from_device);
  explicit ObservedCopy(const backend::Fill& fill);

 private:
  static trace::OperationScope::Label label(Direction direction, std::span<const Transfer> group,
                                            bool is_staged);
  void tell_tool(const Submission& submission, Direction direction,
                 std::span<const Transfer> group);

  const trace::OperationScope traced_;
  std::optional<ompt::DataOperation> last_;
};

}  // namespace sluice
