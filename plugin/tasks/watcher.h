#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "resources/mark.h"
#include "support/lifetime.h"
#include "support/thread.h"

namespace sluice {

/// One thread that polls the marks for which held tasks wait. It sleeps when there are none.
class Watcher : Immovable {
 public:
  /// `action` runs on that thread, so it should be quick.
  void when_reached(Mark mark, std::function<void()> action);
  /// Blocks until the actions have run and the thread has ended.
  void stop_threads() { threads_.stop(std::unique_lock(mutex_), requested_); }

 private:
  struct Request {
    Mark mark;
    std::function<void()> action;
  };

  /// By queue, so that each costs one question to the device.
  using Watched = std::map<TrackedQueue*, std::multimap<std::uint64_t, std::function<void()>>>;

  void watch(const std::stop_token& stop);
  static bool run_due_actions(Watched& watched);

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable requested_;
  std::vector<Request> incoming_;
  ThreadGroup threads_{"sluice-watcher", stack::Use::program};
};

}  // namespace sluice
