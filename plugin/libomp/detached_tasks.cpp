#include "libomp/detached_tasks.h"

#include <mutex>
#include <unordered_map>

namespace sluice::detached_tasks {
namespace {

struct Incomplete {
  struct Entry {
    std::shared_ptr<Task> task;
    bool is_half_done = false;
  };
  std::mutex mutex;
  std::unordered_map<const void*, Entry> by_event;  // Guarded by mutex.
};

}  // namespace

void expect(const void* event, std::shared_ptr<Task> task) {
  auto& incomplete = immortal<Incomplete>();
  const std::lock_guard lock(incomplete.mutex);
  incomplete.by_event[event] = {.task = std::move(task)};
}

void arrive(const void* event) {
  auto& incomplete = immortal<Incomplete>();
  const std::lock_guard lock(incomplete.mutex);
  const auto found = incomplete.by_event.find(event);
  if (found == incomplete.by_event.end()) return;
  if (const auto& checked = found->second.task->checked())
    check::Node::current().arrive_at(*checked);
  if (!std::exchange(found->second.is_half_done, true)) return;
  found->second.task->complete();
  incomplete.by_event.erase(found);
}

}  // namespace sluice::detached_tasks
