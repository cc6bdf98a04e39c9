#include "trace/trace.h"

#include <pthread.h>

#include <ctime>
#include <thread>

#include "backend/kernel_times.h"
#include "support/options.h"
#include "support/thread_pool.h"
#include "trace/foreign_work_tracer.h"
#include "trace/scopes.h"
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

  void collect(bool is_last = false) {
    const std::lock_guard lock(writing_mutex_);
    flush_kernel_times(is_last);
    collect_locked();
  }

  void help_if_behind() {
    if (Timeline::pending() > next_collection_.load(std::memory_order_relaxed) ||
        log_.posted() > kMostPosted) {
      collect();
    }
    if (Timeline::unseen() > kMostUnseen) measure();
  }

  void stop_polling() {
    collect(true);
    const std::scoped_lock lock(writing_mutex_, asking_mutex_);
    polls_ = false;
  }

  void close(bool after_error) {
    const std::scoped_lock lock(writing_mutex_, asking_mutex_);
    if (!detail::on.exchange(false, std::memory_order_relaxed)) return;
    log_.write_posted();
    for (Timeline& timeline : timelines_) timeline.close();
    log_.draw(log_.take_arrows(true));
    log_.close(after_error);
  }

  /// Has a thread to itself, since measuring between writes slows a traced flood by a tenth.
  void keep_measuring() {
    constexpr std::chrono::microseconds kPeriod{250};
    constexpr std::chrono::milliseconds kPeriodWithoutEvents{4};
    for (;;) {
      std::this_thread::sleep_for(Timeline::unmeasured() > 0 ? kPeriod : kPeriodWithoutEvents);
      const std::lock_guard lock(asking_mutex_);
      if (!polls_ || !is_on()) return;
      if (Timeline::unmeasured() > 0) measure_locked();
    }
  }

  /// Blocks until the trace has ended.
  void keep_writing() {
    for (unsigned round = 1; is_on(); ++round) {
      std::this_thread::sleep_for(ForeignWorkTracer::kSamplingPeriod);
      const bool is_last = is_dying_.load(std::memory_order_relaxed);
      poll(is_last || round % kRoundsPerFlush == 0, is_last);
      if (is_last) close(true);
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
  static constexpr std::size_t kLeastBetweenCollections = 16384;
  static constexpr std::size_t kMostPosted = 16384;
  static constexpr std::size_t kMostUnseen = 256;
  static constexpr unsigned kRoundsPerFlush = 4;  // A back end's flush may hold up launches.

  void poll(bool flushes, bool is_last) {
    const std::lock_guard lock(writing_mutex_);
    if (!polls_) return;
    sample_foreign_work();
    if (flushes) flush_kernel_times(is_last);
    collect_locked();
  }

  void flush_kernel_times(bool is_last) {
    if (Timeline::pending() == 0) return;
    for (Timeline& timeline : timelines_) timeline.flush_kernel_times(is_last);
  }

  void sample_foreign_work() {
    const std::lock_guard lock(asking_mutex_);
    std::erase_if(watched_, [](const std::weak_ptr<ForeignWorkTracer>& weak) {
      const std::shared_ptr<ForeignWorkTracer> work = weak.lock();
      if (work) work->sample();
      return !work;
    });
  }

  /// Returns when the oldest span that has no times yet was enqueued.
  Time measure_locked() {
    for (const auto& [tag, begin, end] : backend::kernel_times::take())
      reported_.try_emplace(tag, time_of(begin), time_of(end));
    for (Timeline& timeline : timelines_) timeline.take_new_spans();
    // A span may be waiting for the times of a predecessor on another queue, or another device.
    for (bool is_first = true, goes_on = true; std::exchange(goes_on, false); is_first = false) {
      for (Timeline& timeline : timelines_) goes_on |= timeline.measure(reported_, is_first);
    }
    Time oldest = now();
    for (const Timeline& timeline : timelines_)
      oldest = std::min(oldest, timeline.oldest_unmeasured());
    return oldest;
  }

  void collect_locked() {
    const std::vector<Log::ArrowHead> arrows = log_.take_arrows();
    log_.write_posted();
    std::unique_lock asking(asking_mutex_);
    const Time oldest = measure_locked();
    asking.unlock();
    for (Timeline& timeline : timelines_) timeline.write();
    log_.draw(arrows);
    log_.flush(oldest);
    next_collection_.store((2 * Timeline::pending()) + kLeastBetweenCollections,
                           std::memory_order_relaxed);
  }

  Log log_;
  std::atomic<std::size_t> next_collection_{kLeastBetweenCollections};  // Relaxed: a hint.
  // Relaxed: they publish nothing.
  std::atomic<bool> is_dying_{false};
  std::atomic<bool> has_ended_{false};

  // Two locks, so that a thread that only measures never waits for the file.
  std::mutex writing_mutex_;                               // Taken first.
  std::mutex asking_mutex_;                                // Held for each question to a device.
  std::deque<Timeline> timelines_;                         // Added to under both.
  std::vector<std::weak_ptr<ForeignWorkTracer>> watched_;  // Guarded by asking_mutex_.
  ReportedTimes reported_;                                 // Guarded by asking_mutex_.
  bool polls_ = true;                                      // Written under both.
};

Collector& collector() { return immortal<Collector>(); }

}  // namespace

Log& Log::get() { return collector().log(); }

void start() {
  if (!options().traces() || is_on()) return;
  Collector& own = collector();
  detail::on.store(true, std::memory_order_release);
  StartScope::post_earlier();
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
  if (is_on() && Timeline::unmeasured() > 0) collector().measure();
}

void collect() {
  if (is_on()) collector().collect();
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
