#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "driver.h"

namespace simulated {

class Context;
struct Capture;

struct Work {
  enum class Kind { other, copy, host_function };

  /// Called without the lock; may be empty. A Failure that it throws is the context's for good.
  std::function<void()> run;
  Kind kind = Kind::other;
};

struct Operation;
/// The end of an operation. Null is a point that has always been reached.
using Point = std::shared_ptr<Operation>;

struct Operation {
  Work work;
  std::vector<Point> after;  // Besides the one before it in its stream.
  std::uint64_t number = 0;
  bool is_finished = false;
  std::chrono::steady_clock::time_point finished_at;
  std::condition_variable finished;
};

[[nodiscard]] bool is_reached(const Point& point);
void wait_for(Point point);

/// Runs operations in order, on a thread that starts with the first and ends at exit.
class Stream {
 public:
  explicit Stream(Context& owner) : context(owner) {}

  /// Null and CU_STREAM_LEGACY name the default stream of the current context.
  static Stream& of(CUstream handle);
  /// For a call that gives it work, which needs a current context and may be held up.
  static Stream& for_work(CUstream handle);

  /// Whether a kernel or a host function is calling.
  static bool owns_this_thread();
  /// Drops the work that has not started.
  static void end_all_threads();

  /// Gives null if the work is only captured.
  Point submit(Work work, std::vector<Point> after = {});
  [[nodiscard]] Point end() const { return last_; }
  [[nodiscard]] bool is_unused() const { return !is_taken && waiting_.empty(); }

  /// A stream for the graphs that are launched on this one. Number 0 is this one.
  Stream& branch(std::size_t number);

  Context& context;
  bool is_taken = false;
  bool follows_default_stream = false;
  std::shared_ptr<Capture> capture;

 private:
  void start_thread();
  void serve();
  void execute(Operation& operation);

  std::deque<Point> waiting_;  // The first may be running.
  Point last_;
  std::vector<Stream*> branches_;
  std::condition_variable has_work_;
  std::thread thread_;
};

}  // namespace simulated
