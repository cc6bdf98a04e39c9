#include "tasks/sync_point.h"

#include <algorithm>

namespace sluice {
namespace {

class ForeignWorkTask final : public Task {
 public:
  explicit ForeignWorkTask(Mark end) {
    Outcome outcome;
    outcome.mark = end;
    outcome.follows_foreign_work = true;
    static_cast<void>(publish(outcome));
  }

  [[nodiscard]] bool runs_on_host() const override { return false; }
};

void add_new(Tasks& to, const Tasks& tasks) {
  for (const auto& task : tasks) {
    if (std::ranges::find(to, task) == to.end()) to.push_back(task);
  }
}

}  // namespace

SyncPoint SyncPoint::behind(Mark foreign_work, const std::shared_ptr<Task>& gate_opener) {
  SyncPoint point{.tasks = {std::make_shared<ForeignWorkTask>(foreign_work)}, .blockers = {}};
  if (gate_opener) point.include({.tasks = {gate_opener}, .blockers = {gate_opener}});
  return point;
}

void SyncPoint::include(const SyncPoint& other) {
  std::erase_if(tasks, [](const auto& task) { return task->known_complete(); });
  add_new(tasks, other.tasks);
  add_new(blockers, other.blockers);
}

void SyncPoint::drop_released_blockers() {
  std::erase_if(blockers, [](const auto& task) { return task->stage() != Task::Stage::blocked; });
}

bool SyncPoint::reached() const {
  return std::ranges::all_of(tasks, [](const auto& task) {
    return task->stage() == Task::Stage::enqueued && task->outcome().mark.reached();
  });
}

MarkSet SyncPoint::wait_until_issued() const {
  for (const auto& task : tasks) task->help();
  MarkSet marks;
  for (const auto& task : tasks) {
    task->wait_until_enqueued();
    marks.add(task->outcome().mark);
  }
  return marks;
}

void SyncPoint::wait() const {
  for (const Mark mark : wait_until_issued()) mark.wait();
}

}  // namespace sluice
