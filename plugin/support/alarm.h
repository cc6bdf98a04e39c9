#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "support/lifetime.h"

namespace sluice {

/// Calls a function at a set time, on the one thread that serves all alarms. That takes them in the
/// order in which they were set, so all should be set about equally far ahead.
class Alarm : Immovable {
 public:
  using Clock = std::chrono::steady_clock;
  /// Returns when it is to be called again, if at all.
  using Ring = std::function<std::optional<Clock::time_point>()>;

  explicit Alarm(Ring ring);
  /// Waits for a call that is under way. There are no more after that.
  ~Alarm();

  void set(Clock::time_point time);

 private:
  struct Bell;

  static void post(const std::shared_ptr<Bell>& bell, Clock::time_point time);

  const std::shared_ptr<Bell> bell_;
};

}  // namespace sluice
