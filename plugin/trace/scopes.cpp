#include "trace/scopes.h"

#include <algorithm>

#include "support/error.h"
#include "trace/timeline.h"

namespace sluice::trace {
namespace {

// A mapper can make thousands of items, which no analysis would tell apart anyway.
constexpr std::size_t kMostRanges = 64;

thread_local ConstructScope* innermost_construct = nullptr;

/// Adds a slice that ends now, unless the trace has ended, as it has in a forked child.
template <class MakeArguments>
void add_slice(const char* category, const Site& site, Time begin, const MakeArguments& arguments,
               const std::shared_ptr<Node>& node = nullptr, Log::Role role = Log::Role::work) {
  if (!is_on()) return;
  or_fatal([&] {
    Log& log = Log::get();
    const Slice slice{category, site.construct, log.track_of_this_thread(), begin, log.now()};
    log.add(slice, arguments().include(source_of(site)), node, role);
  });
}

}  // namespace

void TaskScope::begin() { begin_ = Log::get().now(); }

void TaskScope::end() noexcept {
  if (phase_ == Phase::creation) {
    add_slice("create", site_, begin_, [&] { return node_->edges(); }, node_, Log::Role::creation);
  } else {
    add_slice("host", site_, begin_, [&] { return node_->identity(); }, node_);
  }
  or_fatal(collect_if_behind);
}

void Wait::begin() { begin_ = Log::get().now(); }

void Wait::end() noexcept {
  or_fatal(measure);  // Within the slice, or it would look like work of the program's.
  add_slice("wait", site_, begin_.value_or(0), [&] { return node_ ? node_->edges() : Members(); });
}

struct ConstructScope::State {
  Site site;
  std::shared_ptr<Node> node;
  bool nowait;
  bool blocks;  // Also true of a nowait construct that libomp runs.
  ConstructScope* outer;
  Time begin = Log::get().now();
  std::optional<int> device = {};
  bool shares_queue = false;
  bool has_hidden_data = false;
  std::vector<std::pair<Address, Address>> ranges = {};
  std::shared_ptr<Work> work = nullptr;

  [[nodiscard]] Members arguments() const {
    Members members = node->identity();
    if (device) members.number("device", static_cast<std::uint64_t>(*device));
    std::string data;
    for (const auto& [first, last] : ranges)
      add_element(data, '[' + std::to_string(first) + ',' + std::to_string(last) + ']');
    members.flag("nowait", nowait).list("data", data).flag("hidden_data", has_hidden_data);
    members.flag("shared_queue", shares_queue);
    return members;
  }
};

void ConstructScope::runs_on(int device, bool shares_queue) {
  state_->device = device;
  state_->shares_queue |= shares_queue;
}

void ConstructScope::touches(Address begin, std::size_t bytes) {
  auto& ranges = state_->ranges;
  const std::pair range(begin, begin + bytes);
  if (bytes == 0 || std::ranges::find(ranges, range) != ranges.end()) return;
  ranges.size() < kMostRanges ? ranges.push_back(range) : touches_hidden_data();
}

void ConstructScope::touches_hidden_data() { state_->has_hidden_data = true; }

const std::shared_ptr<Work>& ConstructScope::work() const { return state_->work; }

ConstructScope* ConstructScope::innermost() { return innermost_construct; }

void ConstructScope::begin(const Site& site, const std::shared_ptr<Node>& task, bool nowait) {
  state_ =
      new State{site, task ? task : std::make_shared<Node>(), nowait, !task, innermost_construct};
  innermost_construct = this;
}

void ConstructScope::end() noexcept {
  const std::unique_ptr<State> state(state_);
  innermost_construct = state->outer;
  if (state->blocks) or_fatal(measure);
  or_fatal(collect_if_behind);
  add_slice("construct", state->site, state->begin, [&] { return state->arguments(); });
}

void OperationScope::begin(const char* category, Label label) {
  ConstructScope::State& state = *construct_->state_;
  Members arguments = state.node->identity();
  arguments.include(label.arguments);
  state.work = std::make_shared<Work>(Work{category, std::move(label.name), std::move(arguments),
                                           state.node, std::move(label.totals)});
}

void OperationScope::end() noexcept { construct_->state_->work.reset(); }

}  // namespace sluice::trace
