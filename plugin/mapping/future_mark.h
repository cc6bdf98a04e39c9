#pragma once

#include <cassert>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "resources/mark.h"
#include "support/lifetime.h"

namespace sluice {

/// Stands for a group of copies from the moment they are planned. Plans are made under a table's
/// lock but carried out without it, so others can learn of the copies before they have a mark.
class FutureMark : Immovable {
 public:
  void set(Mark mark) {
    const std::lock_guard lock(mutex_);
    assert(!mark_);
    mark_ = mark;
    was_set_.notify_all();
  }

  /// Blocks until the copies are enqueued or, if a blocking construct makes them itself, done.
  /// A plan only follows earlier plans, so this cannot deadlock.
  [[nodiscard]] Mark get() {
    std::unique_lock lock(mutex_);
    while (!mark_) was_set_.wait(lock);
    return *mark_;
  }

  [[nodiscard]] bool known_reached() {
    const std::lock_guard lock(mutex_);
    return mark_ && mark_->known_reached();
  }

 private:
  std::mutex mutex_;
  std::condition_variable was_set_;
  std::optional<Mark> mark_;  // Guarded by mutex_.
};

using FutureMarks = std::vector<std::shared_ptr<FutureMark>>;

/// Appends to a list that drops reached future marks instead of growing.
inline void remember(FutureMarks& list, const std::shared_ptr<FutureMark>& future_mark) {
  if (!list.empty() && list.back() == future_mark) return;
  if (list.size() == list.capacity()) {
    std::erase_if(list, [](const auto& old) { return old->known_reached(); });
    list.reserve(2 * list.size());
  }
  list.push_back(future_mark);
}

}  // namespace sluice
