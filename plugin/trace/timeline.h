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

/// What a slice on a queue's track stands for. It may take several spans, which are joined unless
/// other work comes between them.
struct Work {
  const char* category;
  std::string name;
  Members arguments;
  std::shared_ptr<Node> node;
  Members totals = {};     // Arguments that only its first slice has.
  bool has_slice = false;  // Only the thread that writes uses it.
};

/// The part of a queue between two timed events, both of which have been recorded.
struct Span {
  std::shared_ptr<Work> work;
  TimedEvent begin;
  TimedEvent end;
  Time enqueued = 0;  // Just before `begin` was recorded.
  // What the host saw of work that may not fill the span.
  Time not_before = 0;
  Time not_after = std::numeric_limits<Time>::max();
};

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

  /// Thread safe. The spans of one queue have to come in their order.
  void add(const backend::Queue& queue, Span span);
  /// The spans of all devices that have not been written.
  [[nodiscard]] static std::size_t pending() { return all_pending.load(std::memory_order_relaxed); }
  /// The spans that have come since a thread last began to measure.
  [[nodiscard]] static std::size_t unseen() { return all_unseen.load(std::memory_order_relaxed); }
  /// False once the device has failed or was reset. It is then asked nothing more.
  [[nodiscard]] bool is_usable();

  /// Asks the device for the times of the spans that have finished. Never waits for it. By one
  /// thread at a time.
  void measure();
  /// Writes what has been measured. By one thread at a time, which may be another.
  void write();
  /// Writes what is left as unfinished, without calling the device. No thread may be measuring or
  /// writing.
  void close();

 private:
  struct OpenSlice {
    std::shared_ptr<Work> work;
    Time begin = 0;
    Time end = 0;
  };
  struct QueueTrack {
    Track track;
    std::deque<Span> spans;  // For the thread that measures.
    OpenSlice open;          // For the one that writes. Without `work`, only its end counts.
  };
  struct Finished {
    QueueTrack* queue;
    Span span;
    Time begin;  // By the device's clock, and by the host's once it is in measured_.
    Time end;
  };

  void take_new_spans();
  std::vector<Finished> take_finished();
  void take_finished(Time latest_end, std::vector<Finished>& finished);
  void add_to_slice(Finished& finished);
  void write_open_slice(QueueTrack& queue);

  Log& log_;
  backend::Backend& backend_;
  const std::uint64_t process_;
  static inline std::atomic<std::size_t> all_pending{0};  // Relaxed: a hint.
  static inline std::atomic<std::size_t> all_unseen{0};   // Relaxed: a hint.
  std::atomic<bool> has_failed_{false};                   // Relaxed: it publishes nothing.

  std::mutex mutex_;  // Guards new_spans_ and measured_.
  std::vector<std::pair<const backend::Queue*, Span>> new_spans_;
  std::vector<Finished> measured_;

  std::vector<QueueTrack*> open_tracks_;  // Only the thread that writes uses it.

  // Only the thread that measures uses the rest.
  std::unordered_map<const backend::Queue*, QueueTrack> tracks_;
  EventClock clock_;
  ClockOffset offset_;
};

}  // namespace sluice::trace
