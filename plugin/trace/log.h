#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "support/origin.h"
#include "trace/file.h"
#include "trace/node.h"

namespace sluice::trace {

/// `file`, `function` and `line`, as far as they are known.
Members source_of(const Site& site);

struct Slice {
  std::string_view category;
  std::string_view name;
  Track track;
  Time begin = 0;
  Time end = 0;
};

/// Writes the events of docs/trace-format.md. Thread safe.
class Log : Immovable {
 public:
  /// What a slice is to its task.
  enum class Role {
    creation,  // Arrows leave from it only if the task has no other.
    work,      // Arrows lead to the first of these, and leave from the last.
  };

  struct ArrowHead {
    std::shared_ptr<Node> node;
    TrackPosition position;
  };

  explicit Log(const std::filesystem::path& path);

  /// The process's own. Only while a trace is being written.
  static Log& get();

  [[nodiscard]] Time now() const { return (Clock::now() - start_) / std::chrono::nanoseconds(1); }

  /// The first call on each thread names its track.
  Track track_of_this_thread();
  void name_process(std::uint64_t process, std::string_view name);
  void name_track(Track track, std::string_view name);
  void describe(std::string_view subject, const Members& facts);

  void add(const Slice& slice, const Members& arguments,
           const std::shared_ptr<Node>& node = nullptr, Role role = Role::work);
  void add_unfinished(std::string_view name, TrackPosition enqueued, const Members& arguments);

  // A slice may be added before that of a predecessor, which has finished but was looked at too
  // early. Arrows are therefore taken before a look at every queue, and drawn after it.
  [[nodiscard]] std::vector<ArrowHead> take_arrows();
  void draw(const std::vector<ArrowHead>& arrows);

  void flush();
  void close(bool after_error);

 private:
  using Clock = std::chrono::steady_clock;

  void write(const Members& event);

  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;  // Guards all that follows.
  File file_;
  std::vector<ArrowHead> arrows_;
  std::uint64_t last_arrow_ = 0;
};

}  // namespace sluice::trace
