#include "stream.h"

#include <csignal>

#include "capture.h"
#include "context.h"

namespace simulated {
namespace {

using namespace std::chrono_literals;

thread_local bool is_stream_thread = false;
std::uint64_t operations_submitted = 0;

/// The driver has one thread for all host functions.
class HostFunctionTurn {
 public:
  HostFunctionTurn() {
    while (is_taken_) sleep_on(ended());
    is_taken_ = true;
    happens_after(&is_taken_);
  }
  HostFunctionTurn(const HostFunctionTurn&) = delete;
  ~HostFunctionTurn() {
    happens_before(&is_taken_);
    is_taken_ = false;
    ended().notify_one();
  }

 private:
  static std::condition_variable& ended() { return lasting<std::condition_variable>(); }
  static inline bool is_taken_ = false;
};

}  // namespace

bool is_reached(const Point& point) {
  if (point == nullptr) return true;
  if (point->is_finished) happens_after(point.get());
  return point->is_finished;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the original may change meanwhile.
void wait_for(Point point) {
  while (!is_reached(point)) sleep_on(point->finished);
}

Stream& Stream::for_work(CUstream handle) {
  shuffle(300us);  // So that other threads' calls overtake this one.
  Context::current();
  of(handle).context.wait_while_halted();
  require_usable();
  Stream& stream = of(handle);
  stream.context.require_healthy();
  return stream;
}

bool Stream::owns_this_thread() { return is_stream_thread; }

// libomp crashes if it shuts down while a thread that has run a kernel is alive.
void Stream::end_all_threads() {
  if (is_stream_thread) return;  // The others may be waiting for this one.
  std::vector<std::thread> threads;
  for (Context& each : Context::all()) {
    each.for_each_stream([&](Stream& stream) {
      stream.has_work_.notify_one();
      if (stream.thread_.joinable()) threads.push_back(std::move(stream.thread_));
    });
  }
  const Unlocked unlocked;
  for (std::thread& thread : threads) thread.join();
}

Point Stream::submit(Work work, std::vector<Point> after) {
  if (capture) {
    capture->add(std::move(work));
    return nullptr;
  }
  if (follows_default_stream) after.push_back(context.default_stream().end());
  if (this == &context.default_stream()) {
    context.for_each_stream([&](const Stream& other) {
      if (other.follows_default_stream) after.push_back(other.end());
    });
  }
  last_ = waiting_.emplace_back(std::make_shared<Operation>());
  last_->number = ++operations_submitted;
  if (work.kind == Work::Kind::copy) context.gates.note_copy(last_->number, *this);
  last_->work = std::move(work);
  last_->after = std::move(after);
  happens_before(last_.get());
  if (!thread_.joinable()) start_thread();
  has_work_.notify_one();
  return last_;
}

Stream& Stream::branch(std::size_t number) {
  while (branches_.size() < number) {
    branches_.push_back(&context.unused_stream());
    branches_.back()->follows_default_stream = false;
  }
  return number == 0 ? *this : *branches_[number - 1];
}

// A device takes none of the program's signals.
void Stream::start_thread() {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  thread_ = std::thread(&Stream::serve, this);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Stream::serve() {
  is_stream_thread = true;
  pthread_setname_np(pthread_self(), "cuda-EvtHandlr");  // As the real driver names its own.
  const Locked locked;
  while (!waiting_.empty() || !is_shut_down()) {
    if (waiting_.empty()) {
      sleep_on(has_work_);
      continue;
    }
    Operation& operation = *waiting_.front();
    happens_after(&operation);
    execute(operation);
    operation.work = {};
    operation.after.clear();
    operation.finished_at = std::chrono::steady_clock::now();
    operation.is_finished = true;
    happens_before(&operation);
    operation.finished.notify_all();
    waiting_.pop_front();
  }
}

void Stream::execute(Operation& operation) {
  for (const Point& point : operation.after) wait_for(point);
  const Work& work = operation.work;
  if (work.run) shuffle(3ms);
  const auto is_dropped = [this] { return is_shut_down() || context.fault != CUDA_SUCCESS; };
  while (!is_dropped() && context.gates.hold_up(operation.number, work.kind == Work::Kind::copy)) {
    pause_briefly();
  }
  if (is_dropped() || !work.run) return;
  std::optional<HostFunctionTurn> turn;
  if (work.kind == Work::Kind::host_function) turn.emplace();
  try {
    const Unlocked unlocked;
    work.run();
  } catch (const Failure& failure) {
    context.fault = failure.result;
  }
}

}  // namespace simulated
