#include "tasks/watcher.h"

#include "support/backoff.h"
#include "support/thread.h"

namespace sluice {

void Watcher::when_reached(Mark mark, std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  if (!started_) pthread_detach(start_thread("sluice-watcher", [this] { watch(); }));
  started_ = true;
  incoming_.push_back({.mark = mark, .action = std::move(action)});
  requested_.notify_one();
}

void Watcher::watch() {
  const auto has_request = [this] { return !incoming_.empty(); };
  for (Backoff backoff;;) {
    std::unique_lock lock(mutex_);
    if (watched_.empty()) {
      requested_.wait(lock, has_request);
    } else if (const auto nap = backoff.nap(); nap.count() > 0) {
      requested_.wait_for(lock, nap, has_request);
    }
    const bool requested = has_request();
    for (auto& [mark, action] : incoming_) {
      watched_[mark.queue].emplace(mark.count, std::move(action));
    }
    incoming_.clear();
    lock.unlock();
    if (run_due_actions() || requested) {
      backoff = {};
    } else {
      std::this_thread::yield();
    }
  }
}

bool Watcher::run_due_actions() {
  bool ran = false;
  for (auto& [queue, actions] : watched_) {
    while (!actions.empty() && Mark{.queue = queue, .count = actions.begin()->first}.reached()) {
      actions.extract(actions.begin()).mapped()();
      ran = true;
    }
  }
  std::erase_if(watched_, [](const auto& entry) { return entry.second.empty(); });
  return ran;
}

}  // namespace sluice
