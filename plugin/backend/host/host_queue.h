#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/backend.h"
#include "backend/host/immediate.h"
#include "backend/host/shuffle.h"
#include "support/crew.h"

namespace sluice::backend::host {

/// A worker thread that runs operations in order. The thread starts with the first operation.
class HostQueue final : public Queue {
 public:
  explicit HostQueue(Immediate& device) : device_(device) {}
  ~HostQueue() override;

  void launch(const Function& function, const Geometry& geometry, Arguments arguments) override;
  void launch_graph(Graph& graph, std::size_t launches, Arguments arguments) override;
  void copy(void* to, const void* from, const Shape& shape) override;
  void fill(void* to, std::byte value, std::size_t bytes) override;
  bool try_copy_pageable(void* to, const void* from, std::size_t bytes) override;
  void call(std::function<void()> function) override;
  void record(Event& event) override;
  void wait(Event& event) override;
  bool finished() override;
  void rest() override;
  bool try_close_gate(GateNeed need) override;
  void open_gate() override;
  void* native_handle() override { return this; }

  /// Whether the first `count` operations have finished.
  bool has_finished(std::uint64_t count);
  /// Blocks until they have.
  void await(std::uint64_t count);

 private:
  void work(const std::stop_token& stop);
  void launch_on_branches(const Graph& graph, std::size_t launches, Arguments arguments);
  /// This queue for 0, and otherwise one that runs a graph's nodes beside it.
  HostQueue& branch(std::size_t number);

  Immediate& device_;
  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable worker_may_proceed_;
  std::condition_variable progressed_;
  std::deque<std::function<void()>> operations_;
  std::uint64_t submitted_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t first_awaited_ = UINT64_MAX;  // Progress short of this would wake sleepers in vain.
  std::uint64_t gates_closed_ = 0;
  std::uint64_t gates_opened_ = 0;
  std::vector<std::unique_ptr<HostQueue>> branches_;
  Shuffle shuffle_;
  Crew worker_;
};

std::unique_ptr<Event> create_host_event(Timing timing);

}  // namespace sluice::backend::host
