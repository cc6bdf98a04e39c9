#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "resources/mark.h"
#include "support/lifetime.h"

namespace sluice {

/// One thread that polls the marks for which held tasks wait. It sleeps when there are none.
class Watcher : Immovable {
 public:
  /// `action` runs on that thread, so it should be quick.
  void when_reached(Mark mark, std::function<void()> action);

 private:
  struct Request {
    Mark mark;
    std::function<void()> action;
  };

  [[noreturn]] void watch();
  bool run_due_actions();

  std::mutex mutex_;
  std::condition_variable requested_;
  std::vector<Request> incoming_;  // Guarded by mutex_.
  bool started_ = false;           // Guarded by mutex_.
  // The thread's own. By queue, so that each costs one question to the device.
  std::map<Queue*, std::multimap<std::uint64_t, std::function<void()>>> watched_;
};

}  // namespace sluice
