#include "trace/scopes.h"

#include <algorithm>
#include <mutex>

#include "support/error.h"
#include "support/options.h"
#include "support/small_vector.h"
#include "trace/log.h"

namespace sluice::trace {
namespace {

// A mapper can make thousands of items, which no analysis would tell apart anyway.
constexpr std::size_t kMostRanges = 64;

thread_local ConstructScope* innermost_construct = nullptr;

struct EarlyStarts {
  std::mutex mutex;
  std::vector<Slice> slices;  // Guarded by mutex.
};

class TaskSubject final : public Subject {
 public:
  TaskSubject(Category kind, const Site& site, std::shared_ptr<Node> task) : name_(site.construct) {
    category = kind;
    source = &source_of(site);
    node = std::move(task);
  }

  [[nodiscard]] std::string name() const override { return name_; }
  void describe(Members& arguments, bool /*is_first_slice*/) const override {
    if (!node) return;
    category == Category::host ? arguments.number("task", node->number())
                               : arguments.include(node->edges());
  }

 private:
  const char* const name_;
};

/// Posts a slice that ends now, unless the trace has ended, as it has in a forked child.
template <class MakeSubject>
void post_slice(Time begin, const MakeSubject& subject) {
  if (!is_on()) return;
  or_fatal([&] {
    Log& log = Log::get();
    log.post({subject(), log.track_of_this_thread(), begin, now()});
  });
}

}  // namespace

StartScope::StartScope(const char* name) : name_(name), begin_(now()) {}

StartScope::~StartScope() {
  or_fatal([this] {
    if (!options().traces()) return;
    auto& early = immortal<EarlyStarts>();
    std::unique_lock lock(early.mutex);
    early.slices.push_back(
        {std::make_shared<PlainSubject>(Category::start, nullptr, name_, Members()),
         {},
         begin_,
         now()});
    lock.unlock();
    if (is_on()) post_earlier();
  });
}

void StartScope::post_earlier() {
  auto& early = immortal<EarlyStarts>();
  std::unique_lock lock(early.mutex);
  std::vector<Slice> slices = std::exchange(early.slices, {});
  lock.unlock();
  for (Slice& slice : slices) {
    slice.track = Log::get().track_of_this_thread();
    Log::get().post(std::move(slice));
  }
}

void TaskScope::begin() { begin_ = now(); }

void TaskScope::end() noexcept {
  const Category category = phase_ == Phase::creation ? Category::create : Category::host;
  post_slice(begin_, [&] { return std::make_shared<TaskSubject>(category, site_, node_); });
  or_fatal(collect_if_behind);
}

void Wait::begin() { begin_ = now(); }

void Wait::end() noexcept {
  or_fatal(measure);  // Within the slice, or it would look like work of the program's.
  post_slice(begin_.value_or(0),
             [&] { return std::make_shared<TaskSubject>(Category::wait, site_, node_); });
}

struct ConstructScope::State final : Subject {
  [[nodiscard]] std::string name() const override { return construct; }

  void describe(Members& arguments, bool /*is_first_slice*/) const override {
    arguments.number("task", node->number());
    if (device) arguments.number("device", static_cast<std::uint64_t>(*device));
    std::string data;
    for (const auto& [first, last] : ranges)
      add_element(data, '[' + std::to_string(first) + ',' + std::to_string(last) + ']');
    arguments.flag("nowait", nowait).list("data", data).flag("hidden_data", has_hidden_data);
    arguments.flag("shared_queue", shares_queue).flag("ahead", is_ahead);
    if (!nowait && !is_ahead) arguments.text("waited", reason).text("because", detail);
  }

  std::shared_ptr<State> self;  // Until the scope ends.
  const char* construct = "";
  ConstructScope* outer = nullptr;
  Time begin = now();
  std::optional<int> device;
  bool nowait = false;
  bool blocks = false;  // Also true of a nowait construct that libomp runs.
  bool shares_queue = false;
  bool has_hidden_data = false;
  bool is_ahead = false;
  const char* reason = "";
  const char* detail = "";
  SmallVector<std::pair<Address, Address>, 8> ranges;
  std::shared_ptr<Subject> work;
};

ConstructScope* ConstructScope::current_with_data() {
  return is_on() && !options().trace_file.empty() ? innermost() : nullptr;
}

void ConstructScope::runs_on(int device, bool shares_queue) {
  state_->device = device;
  state_->shares_queue |= shares_queue;
}

void ConstructScope::runs_ahead() { state_->is_ahead = true; }

void ConstructScope::waits_because(const char* reason, const char* detail) {
  if (*state_->reason != '\0') return;
  state_->reason = reason;
  state_->detail = detail;
}

void ConstructScope::forget_reason() { state_->reason = ""; }

void ConstructScope::touches(Address begin, std::size_t bytes) {
  auto& ranges = state_->ranges;
  const std::pair range(begin, begin + bytes);
  if (bytes == 0 || std::ranges::find(ranges, range) != ranges.end()) return;
  ranges.size() < kMostRanges ? ranges.push_back(range) : touches_hidden_data();
}

void ConstructScope::touches_hidden_data() { state_->has_hidden_data = true; }

const std::shared_ptr<Subject>& ConstructScope::work() const { return state_->work; }

ConstructScope* ConstructScope::innermost() { return innermost_construct; }

void ConstructScope::begin(const Site& site, const std::shared_ptr<Node>& task, bool nowait) {
  auto state = std::make_shared<State>();
  state_ = state.get();
  state_->self = std::move(state);
  state_->source = &source_of(site);
  state_->node = task ? task : std::make_shared<Node>();
  state_->construct = site.construct;
  state_->nowait = nowait;
  state_->blocks = !task;
  state_->outer = std::exchange(innermost_construct, this);
}

void ConstructScope::end() noexcept {
  std::shared_ptr<State> state = std::move(state_->self);
  innermost_construct = state->outer;
  if (state->blocks && !state->is_ahead) or_fatal(measure);
  or_fatal(collect_if_behind);
  post_slice(state->begin, [&] { return std::move(state); });
}

void OperationScope::begin(std::shared_ptr<Subject> work) {
  ConstructScope::State& state = *construct_->state_;
  work->node = state.node;
  if (work->category == Category::kernel) work->source = state.source;
  state.work = std::move(work);
}

void OperationScope::end() noexcept { construct_->state_->work.reset(); }

}  // namespace sluice::trace
