#include "replay/graph_cache.h"

#include <algorithm>

#include "support/error.h"
#include "support/stats.h"

namespace sluice {

std::shared_ptr<backend::Graph> GraphCache::find_or_make(const Request& request) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<backend::Graph> graph;
  backend_.unless_gated([&] {
    if (request.epoch != epoch()) return;
    graph = find(request);
    if (!graph) graph = make(request);
  });
  return graph;
}

void GraphCache::trim() {
  const std::lock_guard lock(mutex_);
  backend_.unless_gated([this] {
    std::erase_if(entries_, std::mem_fn(&Entry::is_idle));
    needs_trim_.store(false, std::memory_order_relaxed);
  });
}

void GraphCache::invalidate() {
  std::unique_lock lock(mutex_);
  epoch_.fetch_add(1, std::memory_order_relaxed);
  lock.unlock();
  trim();
}

std::shared_ptr<backend::Graph> GraphCache::find(const Request& request) {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return (entry.is_idle() || entry.user == request.user) && entry.epoch == request.epoch &&
           entry.graph->nodes() == request.nodes;
  });
  if (found == entries_.end()) return nullptr;
  found->user = request.user;
  return found->graph;
}

std::shared_ptr<backend::Graph> GraphCache::make(const Request& request) {
  const std::size_t weight = weight_of(request.nodes);
  if (weight > backend::Graph::kBudget) return nullptr;
  std::size_t total = weight;
  for (const Entry& entry : entries_) total += entry.weight;
  if (total > backend::Graph::kBudget) {
    if (request.is_lasting) needs_trim_.store(true, std::memory_order_relaxed);
    return nullptr;
  }
  std::shared_ptr<backend::Graph> graph;
  try {
    graph = backend_.create_graph(request.nodes);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a fault shows in the plain launches.
  }
  if (!graph) return nullptr;
  entries_.push_back({graph, weight, request.user, request.epoch});
  stats::add(stats::Counter::graphs_made);
  return graph;
}

}  // namespace sluice
