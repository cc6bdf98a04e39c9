#include "support/alarm.h"

#include <mutex>
#include <thread>

#include "support/error.h"
#include "support/thread_pool.h"

namespace sluice {

struct Alarm::Bell {
  std::mutex mutex;
  Ring ring;  // Guarded by mutex. Empty once the alarm is gone.
};

struct Alarm::Job {
  std::shared_ptr<Bell> bell;
  Clock::time_point time;

  void post() const {
    static auto* const thread = new Helpers<Job>("sluice-alarm", 1);
    thread->post(*this);
  }

  void run() const {
    std::this_thread::sleep_until(time);
    or_fatal([this] {
      const std::lock_guard lock(bell->mutex);
      if (const auto again = bell->ring ? bell->ring() : std::nullopt) Job{bell, *again}.post();
    });
  }
};

Alarm::Alarm(Ring ring) : bell_(std::make_shared<Bell>()) { bell_->ring = std::move(ring); }

Alarm::~Alarm() {
  const std::lock_guard lock(bell_->mutex);
  bell_->ring = nullptr;
}

void Alarm::set(Clock::time_point time) { Job{bell_, time}.post(); }

}  // namespace sluice
