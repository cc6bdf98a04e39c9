#include "replay/buffered_launches.h"

#include <algorithm>
#include <cassert>

#include "support/options.h"
#include "support/stats.h"

namespace sluice {

/// What one queue sees of the launches. Its own fields are guarded by that queue's lock.
class BufferedLaunches::Branch final : public LaunchBuffer {
 public:
  Branch(std::shared_ptr<BufferedLaunches> all, std::size_t number)
      : all_(std::move(all)),
        number_(number),
        nodes_(static_cast<std::size_t>(std::ranges::count(all_->graph_->branches(), number))) {}

  [[nodiscard]] std::size_t count() const override { return count_; }
  [[nodiscard]] std::chrono::microseconds patience() const override {
    return std::chrono::microseconds(options().replay_hold_us);
  }

  Added add(const backend::Launch& launch) override {
    const std::lock_guard lock(all_->mutex_);
    if (all_->is_flushed_) return Added::refused;
    assert(all_->branch_of(all_->count_) == number_);
    if (number_ > 0 && count_ == 0)
      all_->before_first_graph_.push_back(all_->record(*all_->queues_[number_]));
    all_->add(launch);
    ++count_;
    const std::size_t graphs = all_->graphs_sent_ - std::exchange(graphs_seen_, all_->graphs_sent_);
    // The other branches' queues follow those graphs only from the flush on.
    if (number_ == 0) count_ -= graphs * nodes_;
    return graphs > 0 ? Added::sent_some : Added::kept;
  }

  void flush(const std::function<void(SharedEvent)>& note) override {
    const std::lock_guard lock(all_->mutex_);
    all_->flush();
    std::vector<SharedEvent> ends;
    for (std::size_t launch = 0; launch < all_->ends_.size(); ++launch) {
      if (all_->branch_of(launch) == number_) ends.push_back(std::move(all_->ends_[launch]));
    }
    count_ = ends.size();
    for (SharedEvent& end : ends) {
      --count_;
      if (end) note(std::move(end));
    }
  }

 private:
  const std::shared_ptr<BufferedLaunches> all_;
  const std::size_t number_;
  const std::size_t nodes_;
  std::size_t count_ = 0;
  std::size_t graphs_seen_ = 0;
};

std::shared_ptr<LaunchBuffer> BufferedLaunches::add_branch(backend::Queue& queue) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(queues_, &queue) > 0) return nullptr;
  queues_.push_back(&queue);
  return std::make_shared<Branch>(shared_from_this(), queues_.size() - 1);
}

void BufferedLaunches::add(const backend::Launch& launch) {
  const std::size_t nodes = graph_->nodes().size();
  assert(launch.function == graph_->nodes()[count_ % nodes].function);
  backend::Graph::pack(launch, packed_);
  if (++count_ < nodes + sizes_.kept_back) return;
  const std::size_t bytes = graph_->packed_bytes();
  for (const SharedEvent& event : std::exchange(before_first_graph_, {})) queues_[0]->wait(**event);
  queues_[0]->launch_graph(*graph_, {packed_.data(), bytes});
  packed_.erase(packed_.begin(), packed_.begin() + static_cast<std::ptrdiff_t>(bytes));
  count_ -= nodes;
  ++graphs_sent_;
  stats::add(stats::Counter::replays);
  stats::add(stats::Counter::regions_replayed, sizes_.regions_per_graph);
}

void BufferedLaunches::flush() {
  if (std::exchange(is_flushed_, true)) return;
  const bool has_branches = queues_.size() > 1;
  // By branch: an event behind its part of the step before. The first queue has all earlier work.
  std::vector<SharedEvent> step_before(queues_.size());
  if (has_branches) step_before[0] = record(*queues_[0]);
  graph_->for_each_launch(count_, packed_, [&](std::size_t index, const backend::Launch& launch) {
    if (index % graph_->nodes().size() == 0) {
      for (std::size_t earlier = 0; earlier < index; ++earlier)
        step_before[branch_of(earlier)] = ends_[earlier];
    }
    backend::Queue& queue = *queues_[branch_of(index)];
    if (has_branches) wait_for_other_branches(index, step_before);
    queue.submit(launch);
    ends_.push_back(has_branches || index + sizes_.kept_back >= count_ ? record(queue) : nullptr);
  });
}

void BufferedLaunches::wait_for_other_branches(std::size_t launch,
                                               const std::vector<SharedEvent>& step_before) {
  const std::size_t own = branch_of(launch);
  const std::size_t node = launch % graph_->nodes().size();
  for (const std::size_t parent : graph_->parents_of(node)) {
    if (branch_of(parent) != own) queues_[own]->wait(**ends_[launch - node + parent]);
  }
  if (graph_->nodes()[node].ancestors != 0) return;
  for (std::size_t other = 0; other < step_before.size(); ++other) {
    if (other != own && step_before[other]) queues_[own]->wait(**step_before[other]);
  }
}

SharedEvent BufferedLaunches::record(backend::Queue& queue) {
  auto event = std::make_shared<const EventPool::Lease>(events_.acquire());
  queue.record(**event);
  return event;
}

}  // namespace sluice
