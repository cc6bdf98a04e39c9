#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "trace/file.h"
#include "trace/slice.h"

namespace sluice::trace {

using Clock = std::chrono::steady_clock;

/// Since Sluice was loaded.
[[nodiscard]] Time time_of(Clock::time_point moment);
[[nodiscard]] inline Time now() { return time_of(Clock::now()); }

/// Writes the events of docs/trace-format.md, or keeps an account of them for the summary, or both,
/// as the options say. Thread safe.
class Log : Immovable {
 public:
  struct ArrowHead {
    std::shared_ptr<Node> node;
    TrackPosition position;
  };

  Log();

  /// The process's own. Only while a trace is being written.
  static Log& get();

  /// The first call on each thread names its track.
  Track track_of_this_thread();
  void name_process(std::uint64_t process, std::string_view name);
  void name_track(Track track, std::string_view name);
  void describe(std::string_view subject, const Members& facts);

  /// For the summary.
  void note(std::string text);

  /// Only puts it in line for `write_posted`.
  void post(Slice slice);
  [[nodiscard]] std::size_t posted() const { return posted_count_.load(std::memory_order_relaxed); }
  void write_posted();
  void write(Slice slice);
  void write_unfinished(const Subject& work, TrackPosition enqueued);

  // A slice may be written before that of a predecessor. An arrow is therefore taken only when its
  // predecessors' slices have their times, and drawn after those have been written.
  [[nodiscard]] std::vector<ArrowHead> take_arrows(bool takes_all = false);
  void draw(const std::vector<ArrowHead>& arrows);

  /// No device work that is still to be written began before `complete_until`.
  void flush(Time complete_until);
  /// Ends the file, and prints the summary.
  void close(bool after_error);

 private:
  void write(const Members& event);
  /// Needs mutex_.
  void add_to_file(const Slice& slice, File& file);

  std::mutex posting_mutex_;
  std::vector<Slice> posted_;                 // Guarded by posting_mutex_.
  std::atomic<std::size_t> posted_count_{0};  // Stored under it. Relaxed: a hint.
  // Written subjects, for the threads that post to destroy. Freeing them here would contend with
  // those threads for their allocator's lock.
  std::vector<std::shared_ptr<Subject>> spent_;  // Guarded by posting_mutex_.

  std::mutex mutex_;  // Guards all that follows.
  std::optional<File> file_;
  std::optional<Account> account_;
  std::vector<std::shared_ptr<Subject>> written_;  // Since the last flush.
  std::set<std::string> notes_;
  std::vector<ArrowHead> arrows_;
  std::uint64_t last_arrow_ = 0;
};

}  // namespace sluice::trace
