#include "tasks/watcher.h"

#include "support/backoff.h"

namespace sluice {

void Watcher::when_reached(Mark mark, std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  if (threads_.size() == 0) {
    threads_.start([this](const std::stop_token& stop) { watch(stop); });
  }
  incoming_.push_back({.mark = mark, .action = std::move(action)});
  requested_.notify_all();
}

void Watcher::watch(const std::stop_token& stop) {
  Watched watched;
  const auto has_request = [this] { return !incoming_.empty(); };
  for (Backoff backoff;;) {
    std::unique_lock lock(mutex_);
    if (watched.empty()) {
      requested_.wait(lock, [&] { return has_request() || stop.stop_requested(); });
      if (!has_request()) return;
    } else if (const auto nap = backoff.nap(); nap.count() > 0) {
      requested_.wait_for(lock, nap, has_request);
    }
    const bool requested = has_request();
    for (auto& [mark, action] : incoming_) {
      watched[mark.queue].emplace(mark.count, std::move(action));
    }
    incoming_.clear();
    lock.unlock();
    if (run_due_actions(watched) || requested) {
      backoff = {};
    } else {
      std::this_thread::yield();
    }
  }
}

bool Watcher::run_due_actions(Watched& watched) {
  bool ran = false;
  for (auto& [queue, actions] : watched) {
    while (!actions.empty() && Mark{.queue = queue, .count = actions.begin()->first}.reached()) {
      actions.extract(actions.begin()).mapped()();
      ran = true;
    }
  }
  std::erase_if(watched, [](const auto& entry) { return entry.second.empty(); });
  return ran;
}

}  // namespace sluice
