#include "replay/buffered_launches.h"

#include <cassert>

#include "support/stats.h"

namespace sluice {

BufferedLaunches::BufferedLaunches(std::shared_ptr<backend::Graph> graph, std::size_t period)
    : graph_(std::move(graph)), kept_back_(graph_->is_chain() ? period : 0) {}

bool BufferedLaunches::add(const backend::Launch& launch, backend::Queue& queue) {
  assert(launch.function == graph_->nodes()[count_ % graph_->nodes().size()].function);
  arguments_.insert(arguments_.end(), launch.arguments.begin(), launch.arguments.end());
  const std::size_t nodes = graph_->nodes().size();
  if (++count_ < nodes + kept_back_) return false;
  send_graph(nodes, queue);
  return true;
}

void BufferedLaunches::flush(backend::Queue& queue, const std::function<void()>& record) {
  if (kept_back_ == 0) {
    record();
    if (count_ > 0) send_graph(count_, queue);
    record();
    return;
  }
  graph_->for_each_launch(count_, arguments_,
                          [&](std::size_t /*index*/, const backend::Launch& launch) {
                            queue.submit(launch);
                            if (--count_ < kept_back_) record();
                          });
  arguments_.clear();
}

void BufferedLaunches::send_graph(std::size_t launches, backend::Queue& queue) {
  const std::size_t bytes = graph_->for_each_launch(launches, arguments_, [](const auto&...) {});
  queue.launch_graph(*graph_, launches, {arguments_.data(), bytes});
  arguments_.erase(arguments_.begin(), arguments_.begin() + static_cast<std::ptrdiff_t>(bytes));
  count_ -= launches;
  stats::add(stats::Counter::replays);
  stats::add(stats::Counter::regions_replayed, launches);
}

}  // namespace sluice
