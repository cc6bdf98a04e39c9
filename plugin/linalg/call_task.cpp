#include "linalg/call_task.h"

#include <chrono>

#include "support/backoff.h"
#include "trace/scopes.h"

namespace sluice::linalg {
namespace {

// Small calls wait for more of their kind until none has come for so long, or until this much
// later.
constexpr std::chrono::microseconds kIdleTime{50};
constexpr std::chrono::milliseconds kLongestDelay{2};

}  // namespace

CallTask::CallTask(std::shared_ptr<Issuer> issuer, Step first, bool is_mergeable)
    : issuer_(std::move(issuer)), first_call_(first.number), next_call_(first.number) {
  add(std::move(first), is_mergeable);
}

bool CallTask::try_add(Step& step, bool is_mergeable) {
  const std::lock_guard lock(mutex_);
  if (!is_open()) return false;
  add(std::move(step), is_mergeable);
  return true;
}

bool CallTask::try_merge(const Call& call, bool needs_results) {
  const std::lock_guard lock(mutex_);
  if (!is_open() || !steps_.try_merge(call, needs_results)) return false;
  ++next_call_;
  return true;
}

// The program's own code gets a worker: if it called exit here, that would wait for this very task.
void CallTask::help() {
  std::unique_lock lock(mutex_);
  if (has_function_) return;
  lock.unlock();
  take_up();
}

Task::Outcome CallTask::run(Kind /*kind*/) {
  linger();
  std::unique_lock lock(mutex_);
  seal();
  std::vector<Step> steps = steps_.take();
  const std::uint64_t last_call = next_call_ - 1;
  lock.unlock();

  const std::shared_ptr<Issuer> issuer = std::move(issuer_);
  trace::ConstructScope traced({kName}, node(), true);
  if (&traced == trace::ConstructScope::current()) {
    traced.runs_on(issuer->device().number(), false);
    traced.touches_hidden_data();
  }
  for (const auto& predecessor : predecessors()) issuer->follow(predecessor->outcome());
  for (Step& step : steps) issuer->issue(step);
  return issuer->finish(last_call);
}

bool CallTask::is_open() const {
  return !sealed_.load(std::memory_order_relaxed) &&
         next_call_ - first_call_ < most_pending_calls() / 2;
}

void CallTask::add(Step step, bool is_mergeable) {
  if (step.is_call()) ++next_call_;
  has_function_ |= std::holds_alternative<Function>(step.work);
  steps_.add(std::move(step), is_mergeable);
  all_mergeable_ &= is_mergeable;
}

void CallTask::linger() {
  const Backoff whole;
  for (std::uint64_t seen = 0; !whole.has_lasted(kLongestDelay);) {
    {
      const std::lock_guard lock(mutex_);
      if (!is_open() || !all_mergeable_ || std::exchange(seen, next_call_) == next_call_) return;
    }
    for (const Backoff idle; !idle.has_lasted(kIdleTime); idle.pause()) {
      if (sealed_.load(std::memory_order_relaxed)) return;
    }
  }
}

}  // namespace sluice::linalg
