#include "device/run_ahead.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <thread>

#include "backend/host/executing_device.h"
#include "support/fork.h"
#include "support/options.h"
#include "support/spin_lock.h"
#include "support/thread.h"
#include "trace/ompt.h"
#include "trace/scopes.h"

namespace sluice::run_ahead {
namespace {

constexpr std::size_t kMostPending = 512;
// Twice kMostPending, so a thread that offloads now and then loses at most half of its interval.
constexpr std::uint32_t kConstructsAlone = 1024;
// A program may time a few constructs as it sets up, but only a loop times this many in a row.
constexpr std::size_t kTimedInARow = 32;

struct ReasonText {
  const char* in_trace;
  const char* words;
};

constexpr auto kReasonTexts = std::to_array<ReasonText>({
    {"option", "SLUICE_RUN_AHEAD=never, SLUICE_ORDERING=strict or SLUICE_SYNC is set"},
    {"device", "the device's kernels can use any host memory"},
    {"foreign_code", "the program has foreign code"},
    {"tool", "an OMPT tool is on"},
    {"slow_path", "target tasks were left to libomp"},
    {"team", "the thread was in a parallel region"},
    {"other_thread", "another thread had started or offloaded lately"},
    {"timed", "the program read a clock, or made another call that waits, after each construct"},
    {"printing", "the region's image can print"},
    {"exiting", "the process was exiting"},
    {"host_memory", "the program had pinned or managed memory"},
    {"library_stream", "the program had an interop object or a call queue"},
    {"held_task", "a task was held"},
});
constexpr auto kFirstObstacle = static_cast<std::size_t>(Reason::host_memory);

// Sequentially consistent, as are `obstacles`: a new obstacle's `wait` either sees the flag, or the
// construct that sets it sees the obstacle. It is stored under `tail_mutex`.
std::atomic<bool> has_pending{false};
std::array<std::atomic<std::size_t>, kReasonTexts.size()> obstacles;  // By Reason.

SpinLock tail_mutex;
Mark pending_tail;  // Guarded by tail_mutex.

// Relaxed: these three only choose between two right ways.
std::atomic<const void*> last_thread{nullptr};
std::atomic<std::uint32_t> constructs_until_alone{0};
// The thread that ended the latest construct, or none once that thread has made a call that waits.
// Such a call may come from a signal handler, where the first use of a thread_local could allocate.
std::atomic<std::thread::id> untimed_thread;

thread_local bool is_inside = false;  // It has the turn, or is in `wait`.
// How many of this thread's latest constructs had a call that waits between each and the next.
thread_local std::size_t constructs_in_a_row = 0;

/// What belongs to the thread that has the turn, which is that of the replay.
struct Turn {
  Replay replay{Replay::Waits::for_all};
  std::uint64_t serial = 0;
  const Device* device = nullptr;
  std::weak_ptr<Stream> stream;  // Its queue keeps it while it has work.
};

struct NotedReasons {
  std::mutex mutex;
  std::array<std::string, kReasonTexts.size()> texts;  // Guarded by mutex.
};

bool meets_obstacle() {
  for (std::size_t reason = kFirstObstacle; reason < obstacles.size(); ++reason) {
    if (obstacles[reason].load() == 0) continue;
    note(static_cast<Reason>(reason));
    return true;
  }
  return false;
}

bool is_alone() {
  const void* const self = &is_inside;
  if (last_thread.load(std::memory_order_relaxed) != self &&
      last_thread.exchange(self, std::memory_order_relaxed) != nullptr) {
    expect_other_thread();
  }
  std::uint32_t left = constructs_until_alone.load(std::memory_order_relaxed);
  if (left == 0) return true;
  constructs_until_alone.compare_exchange_strong(left, left - 1, std::memory_order_relaxed);
  note(Reason::other_thread);
  return false;
}

/// Counts the construct, and says whether a clock or another call that waits has followed each of
/// many before it. If the construct waits itself, the next such call need not unwind the stack.
bool is_in_timed_loop() {
  const bool was_timed = untimed_thread.load(std::memory_order_relaxed) == std::thread::id{};
  constructs_in_a_row = was_timed ? constructs_in_a_row + 1 : 1;
  if (constructs_in_a_row <= kTimedInARow) return false;
  note(Reason::timed);
  return true;
}

bool try_take_turn() {
  return is_alone() && !meets_obstacle() && !is_in_timed_loop() &&
         immortal<Turn>().replay.try_take();
}

/// Null for a construct without the turn, which has then waited instead.
std::shared_ptr<Stream> stream_behind_pending(Device& device, bool has_turn) {
  if (!has_turn) {
    wait();
    return nullptr;
  }
  is_inside = true;
  Turn& turn = immortal<Turn>();
  if (std::exchange(turn.device, &device) != &device) {
    wait();
    turn.stream.reset();
  }
  turn.serial += is_pending() ? 1 : 2;  // It skips at a wait.
  turn.replay.begin(device.replays(), {.serial = turn.serial}, nullptr);
  std::shared_ptr<Stream> stream = turn.stream.lock();
  if (!stream) turn.stream = stream = device.streams().acquire();
  return stream;
}

void set_pending(Mark tail) {
  const std::lock_guard lock(tail_mutex);
  pending_tail = tail;
  if (const bool is_due = tail != Mark{}; is_due != has_pending.load(std::memory_order_relaxed))
    has_pending.store(is_due);
}

void wait_for_room(Mark tail) {
  const std::size_t most = std::min(kMostPending, options().max_pending);
  if (tail.distance() <= most) return;
  stats::add(stats::Counter::waits_for_room);
  Mark{tail.queue, tail.count - (most / 2)}.wait();
}

}  // namespace

bool is_pending() { return has_pending.load(); }

void wait() {
  const void* const last = last_thread.load(std::memory_order_relaxed);
  if (last != nullptr && last != &is_inside && !on_runtime_thread()) expect_other_thread();
  wait_to_observe();
}

bool is_own() { return last_thread.load(std::memory_order_relaxed) == &is_inside; }

void wait_to_observe() {
  // A kernel on the host device may call Sluice, and would wait for itself.
  if (!is_pending() || in_forked_child() || backend::host::ExecutingDevice::current()) return;
  const ScopeExit leave([outer = std::exchange(is_inside, true)] { is_inside = outer; });
  const trace::Wait traced({"pending"});
  std::unique_lock lock(tail_mutex);
  const Mark tail = pending_tail;
  lock.unlock();
  tail.wait_without_asking();
  lock.lock();
  if (pending_tail == tail) has_pending.store(false);
}

bool is_interrupting() { return is_inside; }

Obstacle::Obstacle(Reason reason) : reason_(reason) {
  obstacles[static_cast<std::size_t>(reason_)].fetch_add(1);
}

Obstacle::~Obstacle() { obstacles[static_cast<std::size_t>(reason_)].fetch_sub(1); }

bool has_obstacle(Reason reason) { return obstacles[static_cast<std::size_t>(reason)].load() > 0; }

// Threads that offload at once only read the count, and so share its cache line.
void expect_other_thread() {
  if (constructs_until_alone.load(std::memory_order_relaxed) != kConstructsAlone)
    constructs_until_alone.store(kConstructsAlone, std::memory_order_relaxed);
}

void note_waiting_call() {
  if (untimed_thread.load(std::memory_order_relaxed) == std::this_thread::get_id())
    untimed_thread.store({}, std::memory_order_relaxed);
}

void note(Reason reason, const char* detail) {
  const auto index = static_cast<std::size_t>(reason);
  const char* const words = detail != nullptr ? detail : kReasonTexts[index].words;
  if (trace::ConstructScope* const traced = trace::ConstructScope::current())
    traced->waits_because(kReasonTexts[index].in_trace, detail != nullptr ? detail : "");
  if (!options().stats) return;
  auto& noted = immortal<NotedReasons>();
  const std::lock_guard lock(noted.mutex);
  if (noted.texts[index].empty()) noted.texts[index] = words;
}

std::string describe_reasons() {
  auto& noted = immortal<NotedReasons>();
  std::string all;
  const std::lock_guard lock(noted.mutex);
  for (const std::string& text : noted.texts) {
    if (!text.empty()) all += (all.empty() ? "" : "; ") + text;
  }
  return all;
}

bool is_possible_on(Device& device) {
  const Options& given = options();
  if (given.run_ahead == RunAhead::never || given.ordering == Ordering::strict || given.sync) {
    note(Reason::option);
  } else if (given.run_ahead == RunAhead::automatic &&
             (device.backend().description().can_use_host_memory ||
              given.unified_memory == UnifiedMemory::trust)) {
    note(Reason::device);
  } else if (ompt::tool_watches_constructs()) {
    note(Reason::tool);
  } else {
    return true;
  }
  return false;
}

BlockingSubmission::BlockingSubmission(Device& device, bool may_run_ahead)
    : has_turn_(may_run_ahead && try_take_turn()),
      submission_(device, has_turn_ ? Submission::kRunningAhead : Submission::kBlocking,
                  stream_behind_pending(device, has_turn_)) {
  if (has_turn_ && options().replay) submission_.offer_launches_to(immortal<Turn>().replay);
}

BlockingSubmission::~BlockingSubmission() {
  // A clock that the program's allocator reads during the construct does not time it, so this is
  // set at the end. Every thread's clocks read the cache line, so it is written only to change it.
  const std::thread::id self = std::this_thread::get_id();
  if (constructs_in_a_row > 0 && untimed_thread.load(std::memory_order_relaxed) != self)
    untimed_thread.store(self, std::memory_order_relaxed);
  if (!has_turn_) return;
  or_fatal([this] { immortal<Turn>().replay.end(submission_.only_launched()); });
  is_inside = false;
}

void BlockingSubmission::finish() {
  const Mark end = submission_.finish();
  trace::ConstructScope* const traced = trace::ConstructScope::current();
  if (traced != nullptr && submission_.writes_host()) {
    traced->forget_reason();  // It would have had to wait anyway.
    traced->waits_because("results");
  } else if (traced != nullptr && has_turn_ && end == Mark{} && submission_.has_operations()) {
    traced->waits_because("large_data");
  }
  if (!has_turn_) return;
  set_pending(end);
  if (end == Mark{}) return;
  if (meets_obstacle()) {
    wait();
    return;
  }
  if (submission_.has_operations()) stats::add(stats::Counter::constructs_run_ahead);
  if (traced != nullptr) traced->runs_ahead();
  wait_for_room(end);
}

}  // namespace sluice::run_ahead
