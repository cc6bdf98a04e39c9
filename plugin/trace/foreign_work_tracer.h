#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "trace/timeline.h"

namespace sluice::trace {

/// Traces the stream of one interop object. Sluice does not see the program put work there, so a
/// timed event at each construct gives only limits, and samples of the stream tell when it was busy
/// in between. Thread safe.
class ForeignWorkTracer : Immovable {
 public:
  static constexpr std::chrono::milliseconds kSamplingPeriod{1};

  ForeignWorkTracer(Timeline& timeline, backend::Queue& queue,
                    std::function<TimedEvent()> new_timed_event, const Site& init);

  /// A thread has come to a construct, which follows the work so far.
  void arrive(const Site& site, const std::shared_ptr<Node>& construct);
  /// The stream has just been made to wait for the construct's predecessors.
  void take_effect(const std::shared_ptr<Node>& construct);
  /// From now on, the program can put work on the stream.
  void begin_use();

  /// For the thread that collects.
  void sample();

 private:
  /// What is known of the work since the last construct.
  struct Stretch {
    TimedEvent begin;
    Time enqueued = 0;
    Time last_idle = 0;  // Before it was first seen busy.
    bool was_busy = false;
    std::optional<Time> idle_again = {};
  };

  // These need the lock.
  Stretch begin_stretch();
  void look(Stretch& stretch);
  void end_stretch(Stretch stretch, const Site& next);

  Timeline& timeline_;
  backend::Queue& queue_;
  const std::function<TimedEvent()> new_timed_event_;

  std::mutex mutex_;  // Guards all that follows.
  bool is_used_ = false;
  std::optional<Stretch> stretch_;
  std::shared_ptr<Node> last_;
  Members last_source_;
};

}  // namespace sluice::trace
