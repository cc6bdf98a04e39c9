#include "cli/report/thread_order.h"

#include <algorithm>
#include <queue>

namespace sluice::report {
namespace {

/// A device's clock and the host's may disagree by this much.
constexpr Microseconds kClockSkew = 100;

/// Tasks that no wait has covered yet.
class Outstanding {
 public:
  void add(Index task, Microseconds done) { by_end_.emplace(-done, task); }

  void take_finished(Microseconds now, std::vector<Index>& tasks) {
    for (; !by_end_.empty() && -by_end_.top().first <= now + kClockSkew; by_end_.pop()) {
      tasks.push_back(by_end_.top().second);
    }
  }

 private:
  std::priority_queue<std::pair<Microseconds, Index>> by_end_;
};

/// Replays what the threads did, in order of time.
class Replay {
 public:
  Replay(const Trace& trace, const Graph& graph)
      : trace_(trace), graph_(graph), threads_(trace.tracks.size()) {
    for (const Task& task : graph.tasks()) order_.predecessors.push_back(task.after);
  }

  void begin_host_task(Index at) {
    const Index task = graph_.task_of(at);
    if (task != kNone) advance(thread_of(trace_.slices[at]), order_.predecessors[task]);
  }

  void end(Index at) {
    const Slice& slice = trace_.slices[at];
    Thread& thread = thread_of(slice);
    const Index task = graph_.task_of(at);
    if (slice.kind == Kind::wait) return end_wait(at, thread);
    if (task == kNone) return;
    const bool is_creation = graph_.tasks()[task].creation == at;
    if (!is_creation && slice.kind != Kind::host) return;

    if (thread.position != kNone) order_.predecessors[task].push_back(thread.position);
    if (barrier_ != kNone && barrier_end_ <= slice.begin) {
      order_.predecessors[task].push_back(barrier_);
    }
    if (!is_creation) return;
    const Microseconds done = graph_.tasks()[task].done;
    of_all_threads_.add(task, done);
    if (slice.is_blocking()) {
      thread.position = task;
    } else {
      (slice.name == "library calls" ? thread.calls : thread.tasks).add(task, done);
    }
  }

  ThreadOrder finish() && { return std::move(order_); }

 private:
  struct Thread {
    bool has_begun = false;
    Index position = kNone;  // The node that all of its later tasks follow.
    Outstanding tasks;
    Outstanding calls;  // Only a wait for their queue covers these.
  };

  /// Forks are not traced. A new thread starts where the first one is.
  Thread& thread_of(const Slice& slice) {
    Thread& thread = threads_[slice.track];
    if (first_thread_ == nullptr) first_thread_ = &thread;
    if (!thread.has_begun && first_thread_->position != kNone &&
        done(first_thread_->position) <= slice.begin) {
      thread.position = first_thread_->position;
    }
    thread.has_begun = true;
    return thread;
  }

  [[nodiscard]] Microseconds done(Index node) const {
    const std::size_t tasks = graph_.tasks().size();
    return node < tasks ? graph_.tasks()[node].done : node_done_[node - tasks];
  }

  void advance(Thread& thread, std::vector<Index> nodes) {
    if (thread.position != kNone) nodes.push_back(thread.position);
    if (nodes.empty()) return;
    Microseconds latest = trace_.begin;
    for (const Index node : nodes) latest = std::max(latest, done(node));
    thread.position = static_cast<Index>(order_.predecessors.size());
    order_.predecessors.push_back(std::move(nodes));
    node_done_.push_back(latest);
  }

  void end_wait(Index at, Thread& thread) {
    const Slice& wait = trace_.slices[at];
    std::vector<Index> tasks;
    for (const TaskNumber number : trace_.after(wait)) {
      if (const Index task = graph_.task_numbered(number); task != kNone) tasks.push_back(task);
    }
    if (wait.name == "queue") {
      thread.calls.take_finished(wait.end, tasks);
    } else if (wait.name == "taskwait" || wait.name == "taskgroup" || wait.name == "barrier") {
      thread.tasks.take_finished(wait.end, tasks);
      if (wait.name == "barrier") of_all_threads_.take_finished(wait.end, tasks);
    }
    // Foreign work follows the wait that is a blocking interop construct.
    if (const Index own = graph_.task_of(at); own != kNone && wait.name == "interop") {
      if (thread.position != kNone) order_.predecessors[own].push_back(thread.position);
      tasks.push_back(own);
    }
    if (tasks.empty()) return;
    advance(thread, tasks);
    if (wait.name == "barrier") {
      if (barrier_ != kNone) order_.predecessors[thread.position].push_back(barrier_);
      barrier_ = thread.position;
      barrier_end_ = wait.end;
    }
    order_.waits.push_back({at, std::move(tasks)});
  }

  const Trace& trace_;
  const Graph& graph_;
  ThreadOrder order_;
  std::vector<Microseconds> node_done_;  // Of the nodes that are not tasks.
  std::vector<Thread> threads_;
  Thread* first_thread_ = nullptr;
  Outstanding of_all_threads_;
  Index barrier_ = kNone;
  Microseconds barrier_end_ = 0;
};

}  // namespace

ThreadOrder follow_threads(const Trace& trace, const Graph& graph) {
  Replay replay(trace, graph);
  // A construct takes effect at its end, since its wait for dependences may lie inside it. Of
  // slices that end together, the inner one began later and so comes out first.
  std::priority_queue<std::pair<Microseconds, Index>> open;
  const auto end_until = [&](Microseconds time) {
    for (; !open.empty() && -open.top().first <= time; open.pop()) replay.end(open.top().second);
  };
  for (Index at = 0; at < trace.slices.size(); ++at) {
    const Slice& slice = trace.slices[at];
    if (slice.is_on_queue()) continue;
    end_until(slice.begin);
    if (slice.kind == Kind::host) replay.begin_host_task(at);
    open.emplace(-slice.end, at);
  }
  end_until(trace.end);
  return std::move(replay).finish();
}

}  // namespace sluice::report
