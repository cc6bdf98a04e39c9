#include "backend/host/host_queue.h"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <deque>
#include <map>
#include <thread>
#include <vector>

#include "backend/kernel_times.h"
#include "support/thread.h"

namespace sluice::backend::host {
namespace {

// Waking a worker costs the submitting thread twice as much as all the rest of a region. With few
// CPUs, though, a worker that stays awake is in that thread's way.
std::size_t turns_before_sleep() { return 16 * std::min<std::size_t>(cpus_at_start(), 16); }

struct HostEvent final : Event {
  explicit HostEvent(Timing wanted) : timing(wanted) {}

  bool finished() override { return queue == nullptr || queue->has_finished(count); }
  void synchronize() override {
    if (queue != nullptr) queue->await(count);
  }
  double seconds_since(Event& other) override {
    return std::chrono::duration<double>(time - static_cast<HostEvent&>(other).time).count();
  }
  std::optional<std::chrono::steady_clock::time_point> host_time() override { return time; }

  const Timing timing;
  std::chrono::steady_clock::time_point
      time;  // Written by the queue's thread, before it is finished.
  // Written only by `record`, which the event's owner does not overlap with any other use.
  HostQueue* queue = nullptr;
  std::uint64_t count = 0;
};

}  // namespace

std::unique_ptr<Event> create_host_event(Timing timing) {
  return std::make_unique<HostEvent>(timing);
}

HostQueue::~HostQueue() {
  await(submitted_);  // Nobody else has the queue now.
  stop_threads();
}

void HostQueue::start() {
  const std::lock_guard lock(mutex_);
  if (worker_.size() == 0) worker_.start(body());
}

bool HostQueue::try_start() {
  const std::lock_guard lock(mutex_);
  return worker_.size() > 0 || worker_.try_start(body());
}

ThreadGroup::Body HostQueue::body() {
  return [this](const std::stop_token& stop) { work(stop); };
}

void HostQueue::submit(Operation&& operation) {
  if (const auto* const launch = std::get_if<Launch>(&operation)) {
    const auto run = [this, function = launch->function, geometry = launch->geometry,
                      tag = launch->tag](Arguments copy) {
      run_kernel({function, geometry, copy, tag});
    };
    call(run, launch->arguments);
  } else if (auto* const host_call = std::get_if<HostCall>(&operation)) {
    call(std::move(host_call->function));
  } else {
    call([this, own = std::move(operation)]() mutable { device_.submit(std::move(own)); });
  }
}

void HostQueue::launch_graph(Graph& graph, Arguments packed) {
  if (!graph.is_chain()) {
    launch_on_branches(graph, packed);
    return;
  }
  const auto run = [this, &graph](Arguments copy) {
    graph.for_each_launch(
        graph.nodes().size(), copy,
        [this](std::size_t /*index*/, const Launch& launch) { run_kernel(launch); });
  };
  call(run, packed);
}

void HostQueue::launch_on_branches(const Graph& graph, Arguments packed) {
  HostEvent start(Timing::untimed);
  record(start);
  std::deque<HostEvent> ends;
  std::map<std::size_t, HostEvent*> ends_of_branches;
  graph.for_each_launch(graph.nodes().size(), packed, [&](std::size_t index, const Launch& launch) {
    const std::size_t number = graph.branches()[index];
    HostQueue& queue = branch(number);
    if (graph.nodes()[index].ancestors == 0) queue.wait(start);
    for (const std::size_t parent : graph.parents_of(index)) queue.wait(ends[parent]);
    queue.submit(launch);
    queue.record(ends.emplace_back(Timing::untimed));
    ends_of_branches[number] = &ends.back();
  });
  for (const auto& [number, end] : ends_of_branches) wait(*end);
}

HostQueue& HostQueue::branch(std::size_t number) {
  if (number == 0) return *this;
  const std::lock_guard lock(mutex_);
  while (branches_.size() < number) branches_.push_back(std::make_unique<HostQueue>(device_));
  HostQueue& other = *branches_[number - 1];
  return other.try_start() ? other : *this;
}

// libomp may bind the worker to one core while it runs the kernel.
void HostQueue::run_kernel(const Launch& launch) {
  if (launch.tag == 0) {
    device_.execute(launch);
  } else {
    const auto begin = kernel_times::Clock::now();
    device_.execute(launch);
    kernel_times::report({launch.tag, begin, kernel_times::Clock::now()});
  }
  unbind_this_thread();
}

template <class Function>
void HostQueue::call(Function function, Arguments arguments) {
  {
    const std::lock_guard lock(mutex_);
    if (worker_.size() == 0) worker_.start(body());
    operations_.add(std::move(function), arguments);
    ++submitted_;
  }
  worker_may_proceed_.notify_one();
}

void HostQueue::record(Event& event) {
  auto& recorded = static_cast<HostEvent&>(event);
  if (recorded.timing == Timing::timed)
    call([&recorded] { recorded.time = std::chrono::steady_clock::now(); });
  const std::lock_guard lock(mutex_);
  recorded.queue = this;
  recorded.count = submitted_;
}

void HostQueue::wait(Event& event) {
  const auto& recorded = static_cast<HostEvent&>(event);
  if (recorded.queue == nullptr || recorded.queue == this) return;
  call([queue = recorded.queue, count = recorded.count] { queue->await(count); });
}

bool HostQueue::finished() {
  const std::lock_guard lock(mutex_);
  return finished_ == submitted_;
}

void HostQueue::stop_threads() {
  std::unique_lock lock(mutex_);
  if (finished_ != submitted_) return;
  std::vector<HostQueue*> branches;
  branches.reserve(branches_.size());
  for (const auto& each : branches_) branches.push_back(each.get());
  worker_.stop(std::move(lock), worker_may_proceed_);
  for (HostQueue* const each : branches) each->stop_threads();
}

bool HostQueue::try_close_gate(GateNeed /*need*/) {
  std::unique_lock lock(mutex_);
  const std::uint64_t gate = ++gates_closed_;
  lock.unlock();
  call([this, gate] {
    std::unique_lock waiting(mutex_);
    worker_may_proceed_.wait(waiting, [&] { return gates_opened_ >= gate; });
  });
  return true;
}

void HostQueue::open_gate() {
  {
    const std::lock_guard lock(mutex_);
    assert(gates_opened_ < gates_closed_);
    ++gates_opened_;
  }
  worker_may_proceed_.notify_one();
}

bool HostQueue::has_finished(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  return finished_ >= count;
}

void HostQueue::await(std::uint64_t count) {
  std::unique_lock lock(mutex_);
  assert(count <= submitted_);
  while (finished_ < count) {
    first_awaited_ = std::min(first_awaited_, count);
    progressed_.wait(lock);
  }
}

void HostQueue::work(const std::stop_token& stop) {
  const std::size_t turns = turns_before_sleep();
  std::unique_lock lock(mutex_);
  for (;;) {
    for (std::size_t turn = 0; turn < turns && operations_.empty(); ++turn) {
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    }
    worker_may_proceed_.wait(lock, [&] { return stop.stop_requested() || !operations_.empty(); });
    if (stop.stop_requested()) return;  // Whatever has come since is the next worker's.
    {
      const DeferredCalls::Taken operation = operations_.take();
      const auto delay = shuffle_.next_delay();
      lock.unlock();
      std::this_thread::sleep_for(delay);
      operation->make();
    }
    lock.lock();
    if (++finished_ < first_awaited_) continue;
    first_awaited_ = UINT64_MAX;
    progressed_.notify_all();
  }
}

}  // namespace sluice::backend::host
