#include "linalg/point.h"

#include <algorithm>

#include "linalg/run.h"

namespace sluice::linalg {
namespace {

class ForeignWork final : public Task {
 public:
  explicit ForeignWork(Mark end) {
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

Point Point::behind(Mark foreign_work, const std::shared_ptr<Task>& gate_opener) {
  Point point{.tasks = {std::make_shared<ForeignWork>(foreign_work)}, .blockers = {}};
  if (gate_opener) point.include({.tasks = {gate_opener}, .blockers = {gate_opener}});
  return point;
}

void Point::include(const Point& other) {
  std::erase_if(tasks, [](const auto& task) { return task->known_complete(); });
  add_new(tasks, other.tasks);
  add_new(blockers, other.blockers);
}

void Point::drop_released_blockers() {
  std::erase_if(blockers, [](const auto& task) { return task->stage() != Task::Stage::blocked; });
}

bool Point::reached() const {
  return std::ranges::all_of(tasks, [](const auto& task) {
    return task->stage() == Task::Stage::enqueued && task->outcome().mark.reached();
  });
}

MarkSet Point::wait_until_issued() const {
  for (const auto& task : tasks) {
    if (auto* const run = dynamic_cast<Run*>(task.get())) run->help();
  }
  MarkSet marks;
  for (const auto& task : tasks) {
    task->wait_until_enqueued();
    marks.add(task->outcome().mark);
  }
  return marks;
}

void Point::wait() const {
  for (const Mark mark : wait_until_issued()) mark.wait();
}

}  // namespace sluice::linalg
