#include "trace/trace.h"

#include <pthread.h>

#include <ctime>
#include <thread>

#include "support/options.h"
#include "support/rank.h"
#include "support/thread_pool.h"
#include "trace/foreign_work_tracer.h"
#include "trace/timeline.h"

namespace sluice::trace {
namespace {

/// Moves finished work from the devices to the file.
class Collector : Immovable {
 public:
  Log& log() { return log_; }

  Timeline& add_device(backend::Backend& backend, int number) {
    const std::scoped_lock lock(writing_mutex_, asking_mutex_);
    return timelines_.emplace_back(log_, backend, number);
  }

  void watch(const std::shared_ptr<ForeignWorkTracer>& work) {
    const std::lock_guard lock(asking_mutex_);
    watched_.push_back(work);
  }

  void measure() {
    const std::lock_guard lock(asking_mutex_);
    measure_locked();
  }

  void collect() {
    const std::lock_guard lock(writing_mutex_);
    collect_locked();
  }

  void help_if_behind() {
    if (Timeline::pending() > next_collection_.load(std::memory_order_relaxed)) collect();
    if (Timeline::unseen() > kMostUnseen) measure();
  }

  void stop_polling() {
    const std::scoped_lock lock(writing_mutex_, asking_mutex_);
    polls_ = false;
  }

  void close(bool after_error) {
    const std::scoped_lock lock(writing_mutex_, asking_mutex_);
    if (!detail::on.exchange(false, std::memory_order_relaxed)) return;
    for (Timeline& timeline : timelines_) timeline.close();
    log_.draw(log_.take_arrows());
    log_.close(after_error);
  }

  /// Has a thread to itself, since measuring between writes slows a traced flood by a tenth.
  void keep_measuring() {
    constexpr std::chrono::microseconds kPeriod{250};
    for (;;) {
      std::this_thread::sleep_for(kPeriod);
      const std::lock_guard lock(asking_mutex_);
      if (!polls_ || !is_on()) return;
      measure_locked();
    }
  }

  /// Blocks until the trace has ended.
  void keep_writing() {
    while (is_on()) {
      std::this_thread::sleep_for(ForeignWorkTracer::kSamplingPeriod);
      const bool is_last = is_dying_.load(std::memory_order_relaxed);
      poll();
      is_last ? close(true) : log_.flush();
    }
    has_ended_.store(true, std::memory_order_relaxed);
  }

  /// Leaves the work to the writing thread, since this one may be in a signal handler or hold any
  /// lock.
  void save_before_death() {
    constexpr int kMostNaps = 2000;
    constexpr timespec kNap{.tv_sec = 0, .tv_nsec = 1'000'000};
    is_dying_.store(true, std::memory_order_relaxed);
    for (int nap = 0; nap < kMostNaps && !has_ended_.load(std::memory_order_relaxed); ++nap)
      nanosleep(&kNap, nullptr);
  }

 private:
  static constexpr std::size_t kLeastBetweenCollections = 4096;
  static constexpr std::size_t kMostUnseen = 256;

  void poll() {
    const std::lock_guard lock(writing_mutex_);
    if (!polls_) return;
    sample_foreign_work();
    collect_locked();
  }

  void sample_foreign_work() {
    const std::lock_guard lock(asking_mutex_);
    std::erase_if(watched_, [](const std::weak_ptr<ForeignWorkTracer>& weak) {
      const std::shared_ptr<ForeignWorkTracer> work = weak.lock();
      if (work) work->sample();
      return !work;
    });
  }

  void measure_locked() {
    for (Timeline& timeline : timelines_) timeline.measure();
  }

  void collect_locked() {
    const std::vector<Log::ArrowHead> arrows = log_.take_arrows();
    measure();
    for (Timeline& timeline : timelines_) timeline.write();
    log_.draw(arrows);
    next_collection_.store((2 * Timeline::pending()) + kLeastBetweenCollections,
                           std::memory_order_relaxed);
  }

  Log log_{rank::own_file(options().trace_file)};
  std::atomic<std::size_t> next_collection_{kLeastBetweenCollections};  // Relaxed: a hint.
  // Relaxed: they publish nothing.
  std::atomic<bool> is_dying_{false};
  std::atomic<bool> has_ended_{false};

  // Two locks, so that a thread that only measures never waits for the file.
  std::mutex writing_mutex_;                               // Taken first.
  std::mutex asking_mutex_;                                // Held for each question to a device.
  std::deque<Timeline> timelines_;                         // Added to under both.
  std::vector<std::weak_ptr<ForeignWorkTracer>> watched_;  // Guarded by asking_mutex_.
  bool polls_ = true;                                      // Written under both.
};

Collector& collector() { return immortal<Collector>(); }

}  // namespace

Log& Log::get() { return collector().log(); }

void start() {
  if (options().trace_file.empty() || is_on()) return;
  Collector& own = collector();
  detail::on.store(true, std::memory_order_release);
  pthread_atfork(nullptr, nullptr, [] { detail::on.store(false, std::memory_order_relaxed); });
  (new ThreadPool("sluice-trace"))->post([&own] { own.keep_writing(); });
  (new ThreadPool("sluice-measure"))->post([&own] { own.keep_measuring(); });
  before_death_call([] {
    if (is_on()) collector().save_before_death();
  });
}

Timeline* add_device(backend::Backend& backend, int number) {
  return is_on() ? &collector().add_device(backend, number) : nullptr;
}

void watch(const std::shared_ptr<ForeignWorkTracer>& work) {
  if (is_on()) collector().watch(work);
}

void note_slow_path(std::string_view reason) {
  static std::atomic_flag noted;  // Relaxed: it only elects the thread that does.
  if (is_on() && !noted.test_and_set(std::memory_order_relaxed))
    Log::get().describe("sluice_slow_path", Members().text("reason", reason));
}

void measure() {
  if (is_on()) collector().measure();
}

void collect_if_behind() {
  if (is_on()) collector().help_if_behind();
}

void stop_polling() {
  if (is_on()) collector().stop_polling();
}

void finish() {
  if (is_on()) collector().close(false);
}

}  // namespace sluice::trace
