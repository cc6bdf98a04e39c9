#pragma once

#include <optional>

#include "trace/device_work.h"
#include "trace/nvtx.h"
#include "trace/ompt.h"
#include "trace/scopes.h"

// Each class shows what is enqueued while it lives to all tools: the trace, NVTX and OMPT.
namespace sluice {

/// A construct, or a routine that works on a device.
class ObservedConstruct : Immovable {
 public:
  /// `task` is null unless Sluice has deferred it.
  explicit ObservedConstruct(const Site& site, const std::shared_ptr<trace::Node>& task = nullptr,
                             bool nowait = false)
      : traced_(site, task, nowait), range_([&] { return site.describe(); }) {}
  /// OMPT has callbacks only for target constructs.
  ObservedConstruct(const Site& site, const std::shared_ptr<trace::Node>& task, bool nowait,
                    ompt::TargetScope::Kind kind, int device, const void* caller)
      : ObservedConstruct(site, task, nowait) {
    if (ompt::has_tool()) target_.emplace(kind, nowait, device, caller);
  }

 private:
  const trace::ConstructScope traced_;
  const nvtx::Range range_;
  std::optional<ompt::TargetScope> target_;
};

class ObservedLaunch : Immovable {
 public:
  /// `facts()` returns its LaunchFacts.
  template <class Facts>
  ObservedLaunch(unsigned teams, const Facts& facts)
      : submit_(teams), traced_([&] { return std::make_shared<trace::KernelWork>(facts()); }) {}

 private:
  const ompt::SubmitScope submit_;
  const trace::OperationScope traced_;
};

class ObservedLibraryCall : Immovable {
 public:
  ObservedLibraryCall(const char* name, std::size_t calls)
      : range_([name] { return name; }),
        traced_([&] { return std::make_shared<trace::LibraryWork>(name, calls); }) {}

 private:
  const nvtx::Range range_;
  const trace::OperationScope traced_;
};

}  // namespace sluice
