// Fills the account from a trace, as the runtime's Log does for the summary.
#include <algorithm>
#include <unordered_map>

#include "cli/report/run.h"

namespace sluice::report {

static_assert(kNone == trace::kNoLabel);

void Run::give_labels() {
  const std::vector<std::string> names = name_places(trace.places);
  for (std::size_t at = 0; at < names.size(); ++at)
    labels.push_back({names[at], std::string(trace.places[at].function)});
  std::unordered_map<std::string_view, Index> by_name;
  label_of.reserve(trace.slices.size());
  for (const Slice& each : trace.slices) {
    Index label = each.place != kUnknownPlace ? each.place : kNone;
    if (label == kNone && (each.kind == Kind::construct || each.kind == Kind::kernel)) {
      const auto [at, is_new] = by_name.try_emplace(each.name, static_cast<Index>(labels.size()));
      if (is_new) labels.push_back({std::string(each.name)});
      label = at->second;
    }
    label_of.push_back(label);
  }
}

void Run::fill_account() {
  using trace::Use;
  for (const Slice& each : trace.start_up) account.add(Use::start, each.begin, each.end);
  for (Index at = 0; at < trace.slices.size(); ++at) {
    const Slice& each = slice(at);
    account.fold_some(each.begin);
    if (each.is_device_work()) {
      account.add(each.kind == Kind::transfer ? Use::copy : Use::kernel, each.begin, each.end);
    } else if (each.kind == Kind::wait) {
      account.add(trace::use_of_wait(each.name), each.begin, each.end, label_of[at]);
    } else if (each.kind == Kind::create || each.kind == Kind::construct) {
      account.add(Use::construct, each.begin, each.end, label_of[at]);
    }
    const Index own = graph.task_of(at);
    if (each.kind == Kind::construct && own != kNone && !task(own).work.empty())
      account.add(Use::enqueued, each.end, slice(task(own).work.back()).begin);
    if (each.kind != Kind::kernel) continue;
    account.count_kernel(
        label_of[at], each.duration(),
        each.launch != kNone ? trace.launches[each.launch] : trace::LaunchFacts{},
        static_cast<double>(trace.devices[trace.device_of(each)].resident_threads));
  }
  account.finish(std::max(trace.end, trace.exit));
}

}  // namespace sluice::report
