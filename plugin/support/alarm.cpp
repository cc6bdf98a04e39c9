#include "support/alarm.h"

#include <mutex>
#include <thread>

#include "support/thread_pool.h"

namespace sluice {

struct Alarm::Bell {
  std::mutex mutex;
  Ring ring;  // Guarded by mutex. Empty once the alarm is gone.
};

void Alarm::post(const std::shared_ptr<Bell>& bell, Clock::time_point time) {
  static auto* const thread = new ThreadPool("sluice-alarm");
  thread->post([bell, time] {
    std::this_thread::sleep_until(time);
    const std::lock_guard lock(bell->mutex);
    if (const auto again = bell->ring ? bell->ring() : std::nullopt) post(bell, *again);
  });
}

Alarm::Alarm(Ring ring) : bell_(std::make_shared<Bell>()) { bell_->ring = std::move(ring); }

Alarm::~Alarm() {
  const std::lock_guard lock(bell_->mutex);
  bell_->ring = nullptr;
}

void Alarm::set(Clock::time_point time) { post(bell_, time); }

}  // namespace sluice
