#pragma once

#include <optional>
#include <span>

#include "check/construct.h"
#include "device/submission.h"
#include "trace/ompt.h"
#include "trace/scopes.h"
#include "transfer/transfer.h"

namespace sluice {

/// Shows the trace, an OMPT tool and the check the transfers that are enqueued, as one copy, while
/// it lives.
class ObservedCopy : Immovable {
 public:
  ObservedCopy(Submission& submission, Direction direction, std::span<const Transfer> group,
               bool is_staged)
      : submission_(submission), traced_([&] { return work_of(direction, group, is_staged); }) {
    if (ompt::has_tool()) [[unlikely]]
      tell_tool(direction, group);
    if (checked_ != nullptr) [[unlikely]]
      tell_check(direction, group);
  }
  /// From one device's memory to that of the same or another.
  ObservedCopy(Submission& submission, const backend::Copy& copy, Device& to, Device& from);
  ObservedCopy(Submission& submission, const backend::Fill& fill);
  ~ObservedCopy() {
    if (checked_ != nullptr) [[unlikely]]
      or_fatal([this] { checked_->after_copies(submission_); });
  }

 private:
  static std::shared_ptr<trace::Subject> work_of(Direction direction,
                                                 std::span<const Transfer> group, bool is_staged);
  void tell_tool(Direction direction, std::span<const Transfer> group);
  void tell_check(Direction direction, std::span<const Transfer> group);

  Submission& submission_;
  check::Construct* const checked_ = check::Construct::current();
  const trace::OperationScope traced_;
  std::optional<ompt::DataOperation> last_;
};

}  // namespace sluice
