#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "device/submission.h"

/// Lets a blocking construct return once it is enqueued, if the host cannot yet see its effects.
/// Such work is *pending* until someone has waited for it. All of it lies on one stream.
namespace sluice::run_ahead {

/// Why a blocking construct has waited although it gave the host nothing.
enum class Reason : std::uint8_t {
  option,
  device,
  foreign_code,
  tool,
  slow_path,
  team,
  other_thread,
  timed,
  printing,
  exiting,
  // Each of these lasts as long as an Obstacle.
  host_memory,
  library_stream,
  held_task,
};

/// Cheap, and safe in a signal handler.
[[nodiscard]] bool is_pending();

/// Blocks until the pending work has finished. It precedes every use of a device.
void wait();
/// As `wait`, for a thread that could tell the difference but need never use a device.
void wait_to_observe();
/// Whether this is the thread that may have run ahead last.
[[nodiscard]] bool is_own();
/// For code that the program calls, and that may therefore be interrupting this thread's own use of
/// the pending work. True if it is, and must not `wait`.
[[nodiscard]] bool is_interrupting();

/// Nothing runs ahead while one of these lives. What is pending already may stay so until a `wait`.
class Obstacle {
 public:
  explicit Obstacle(Reason reason);
  Obstacle(const Obstacle& other) : Obstacle(other.reason_) {}
  Obstacle& operator=(const Obstacle&) = delete;
  ~Obstacle();

 private:
  const Reason reason_;
};

[[nodiscard]] bool has_obstacle(Reason reason);

/// Says that another thread may be about to offload. Its constructs would have to follow all that
/// is pending, so for a while none runs ahead.
void expect_other_thread();

/// Says that the program reads a clock, or makes another call that waits for pending work. Cheap,
/// and safe in a signal handler.
void note_waiting_call();

/// For SLUICE_STATS and the trace. `detail` replaces the usual words for that reason, and must
/// last.
void note(Reason reason, const char* detail = nullptr);
/// What was noted, as a list of clauses.
std::string describe_reasons();

/// Whether the options and the device allow it. Notes the reason if not.
[[nodiscard]] bool is_possible_on(Device& device);

/// The submission of one blocking construct, behind all that is pending.
class BlockingSubmission : Immovable {
 public:
  /// `may_run_ahead`: the caller knows of no reason against it.
  BlockingSubmission(Device& device, bool may_run_ahead);
  ~BlockingSubmission();

  Submission& get() { return submission_; }
  /// Blocks unless it runs ahead.
  void finish();

 private:
  const bool has_turn_;
  Submission submission_;
};

}  // namespace sluice::run_ahead
