#pragma once

#include <atomic>
#include <deque>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "resources/timed_event.h"
#include "trace/log.h"

namespace sluice::trace {

/// A stretch of a queue: between two timed events, both of which have been recorded, or the run of
/// a tagged launch. The spans of one work are joined into a slice unless other work comes between.
struct Span {
  std::shared_ptr<Subject> work;
  TimedEvent begin = nullptr;
  TimedEvent end = nullptr;
  Time enqueued = 0;  // Just before `begin` was recorded, or the launch was submitted.
  // What the host saw of work that may not fill the span.
  Time not_before = 0;
  Time not_after = std::numeric_limits<Time>::max();

  backend::Tag tag = 0;
  // One launch of the store kernel stands for several transfers, which share its time.
  std::uint16_t part = 0;
  std::uint16_t parts = 1;
  bool is_replayed = false;
  bool is_on_caller = false;
};

/// The times of tagged launches that have been reported, and that no span has taken yet.
using ReportedTimes = std::unordered_map<backend::Tag, std::pair<Time, Time>>;

/// Relates a device's clock to the host's. Work cannot begin before it is enqueued, nor end after
/// it was seen finished, and the offset moves only as far as those two demand.
class ClockOffset {
 public:
  void began_after(Time device, Time host) {
    offset_ = std::max(offset_.value_or(host - device), host - device);
  }
  void ended_before(Time device, Time host) {
    offset_ = std::min(offset_.value_or(host - device), host - device);
  }
  [[nodiscard]] Time to_host(Time device) const { return device + offset_.value_or(0); }

 private:
  std::optional<Time> offset_;
};

/// Turns the spans of one device into slices as they finish.
class Timeline : Immovable {
 public:
  Timeline(Log& log, backend::Backend& backend, int device);

  /// Thread safe. The spans of one queue have to come in their order. `queue` only tells it apart.
  void add(const void* queue, Span span);
  /// The spans of all devices that have not been written.
  [[nodiscard]] static std::size_t pending() { return all_pending.load(std::memory_order_relaxed); }
  /// The spans with events that have no times yet, and those that have come since a thread last
  /// began to measure.
  [[nodiscard]] static std::size_t unmeasured() {
    return all_unmeasured.load(std::memory_order_relaxed);
  }
  [[nodiscard]] static std::size_t unseen() { return all_unseen.load(std::memory_order_relaxed); }
  /// False once the device has failed or was reset. It is then asked nothing more.
  [[nodiscard]] bool is_usable();

  /// Says in the trace, once, why this device's kernels are timed with events.
  void note_events(const char* reason);
  /// Has the back end report what it has of tagged launches. Thread safe.
  void flush_kernel_times(bool is_last);

  // These three are for one thread at a time.
  void take_new_spans();
  /// Gives times to the spans that have finished, and returns whether there were any. Unless it
  /// `begins_round`, it looks only at those that were behind a predecessor. Never waits for the
  /// device.
  bool measure(ReportedTimes& reported, bool begins_round);
  /// When the oldest span without times was enqueued.
  [[nodiscard]] Time oldest_unmeasured() const;

  /// Writes what has been measured. By one thread at a time, which may be another.
  void write();
  /// Writes what is left as unfinished, without calling the device. No thread may be measuring or
  /// writing.
  void close();

 private:
  struct QueueTrack {
    Track track;
    // For the thread that measures.
    std::deque<Span> spans;
    Time measured_until = 0;
    Slice open;  // For the thread that writes. It has no subject if there is none.
  };
  struct Measured {
    QueueTrack* queue;
    Slice slice;
  };
  enum class Progress { measured, unfinished, behind_predecessor };

  Progress measure_first(QueueTrack& queue, ReportedTimes& reported,
                         std::vector<Measured>& measured);
  /// By the host's clock. Empty unless it has finished. It cannot have begun before `earliest`.
  std::optional<std::pair<Time, Time>> times_of_events(const Span& span, Time earliest);
  void write_open_slice(QueueTrack& queue);

  Log& log_;
  backend::Backend& backend_;
  const std::uint64_t process_;
  const std::uint32_t resident_threads_;
  // Relaxed: these three are hints.
  static inline std::atomic<std::size_t> all_pending{0};
  static inline std::atomic<std::size_t> all_unmeasured{0};
  static inline std::atomic<std::size_t> all_unseen{0};
  std::atomic<bool> has_failed_{false};  // Relaxed: it publishes nothing.
  std::atomic_flag has_noted_events_;    // Relaxed: it only elects the thread that does.

  std::mutex mutex_;  // Guards new_spans_ and measured_.
  std::vector<std::pair<const void*, Span>> new_spans_;
  std::vector<Measured> measured_;

  std::vector<QueueTrack*> open_tracks_;  // Only the thread that writes uses it.

  // Only the thread that measures uses the rest.
  std::unordered_map<const void*, QueueTrack> tracks_;
  std::vector<QueueTrack*> behind_predecessors_;
  std::size_t queues_ = 0;
  bool has_lost_times_ = false;
  EventClock clock_;
  ClockOffset offset_;
};

}  // namespace sluice::trace
