#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/backend.h"
#include "backend/deferred_calls.h"
#include "backend/host/immediate.h"
#include "backend/host/shuffle.h"
#include "support/thread.h"

namespace sluice::backend::host {

/// A worker thread that runs operations in order. An operation starts it if need be.
class HostQueue final : public Queue {
 public:
  explicit HostQueue(Immediate& device) : device_(device) {}
  ~HostQueue() override;

  void submit(Operation&& operation) override;
  void launch_graph(Graph& graph, Arguments packed) override;
  void record(Event& event) override;
  void wait(Event& event) override;
  bool finished() override;
  void stop_threads() override;
  bool try_close_gate(GateNeed need) override;
  void open_gate() override;
  void* native_handle() override { return this; }

  /// Starts the thread ahead of any operation. Throws if that cannot be done.
  void start();

  /// Whether the first `count` operations have finished.
  bool has_finished(std::uint64_t count);
  /// Blocks until they have.
  void await(std::uint64_t count);

 private:
  /// For a queue that is not essential. False if it has no thread and cannot get one.
  bool try_start();
  ThreadGroup::Body body();
  void run_kernel(const Launch& launch);
  template <class Function>
  void call(Function function, Arguments arguments = {});
  void work(const std::stop_token& stop);
  void launch_on_branches(const Graph& graph, Arguments packed);
  /// One that runs a graph's nodes beside this queue; this one for 0, or for lack of threads.
  HostQueue& branch(std::size_t number);

  Immediate& device_;
  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable worker_may_proceed_;
  std::condition_variable progressed_;
  DeferredCalls operations_;
  std::uint64_t submitted_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t first_awaited_ = UINT64_MAX;  // Progress short of this would wake sleepers in vain.
  std::uint64_t gates_closed_ = 0;
  std::uint64_t gates_opened_ = 0;
  std::vector<std::unique_ptr<HostQueue>> branches_;
  Shuffle shuffle_;
  ThreadGroup worker_{"sluice-queue", stack::Use::program};
};

std::unique_ptr<Event> create_host_event(Timing timing);

}  // namespace sluice::backend::host
