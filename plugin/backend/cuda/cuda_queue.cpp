#include "backend/cuda/cuda_queue.h"

#include <atomic>
#include <cassert>

#include "backend/cuda/cuda_event.h"
#include "backend/cuda/flood.h"
#include "support/stats.h"

namespace sluice::backend::cuda {
namespace {

/// Decides how each operation reaches the driver: at once, through the backlog in a flood, or alone
/// while a gate is closed.
class CudaQueue final : public Queue {
 public:
  CudaQueue(Context& context, GateKeeper& gates)
      : context_(context), gates_(gates), stream_(context) {
    gates_.enrol(stream_);
  }

  ~CudaQueue() override {
    gates_.withdraw(stream_);
    if (gates_opened_ != nullptr) driver().cuMemFreeHost(gates_opened_);
  }

  void submit(Operation&& operation) override {
    if (const auto* const launch = std::get_if<Launch>(&operation)) {
      const auto make = [function = launch->function, geometry = launch->geometry,
                         tag = launch->tag](CudaStream& stream, Arguments bytes) {
        stream.submit(Launch{function, geometry, bytes, tag});
      };
      if (try_launch(make, launch->arguments)) return;
    } else {
      flush_backlog();
      if (unless_gated([&] { stream_.submit(std::move(operation)); })) return;
    }
    gates_.submit_alone(stream_, std::move(operation));
  }

  void launch_graph(Graph& graph, Arguments packed) override {
    const auto make = [&graph](CudaStream& stream, Arguments bytes) {
      stream.launch_graph(graph, bytes);
    };
    // Beside a gate they go one by one, as a branch might be put on the channel that it blocks.
    if (!try_launch(make, packed)) Queue::launch_graph(graph, packed);
  }

  void record(Event& any_event) override {
    auto& event = static_cast<CudaEvent&>(any_event);
    event.prepare_to_record();
    const bool enqueued = unless_gated([&] {
      const auto now = [this, &event] { stream_.record(event.handle()); };
      if (defers(Flood::of_this_thread().ongoing())) {
        event.recording = stream_.backlog().defer(now);
        // Left until the next launch, it would make the kernel before it seem longer.
        if (event.is_timed()) stream_.backlog().hand_over();
      } else {
        now();
      }
    });
    if (enqueued) return;
    if (event.is_timed())
      gates_.run_alone(stream_, [&](CudaStream& detour) { detour.record(event.handle()); });
    stream_.synchronize();
    event.known_finished = true;
  }

  void wait(Event& any_event) override {
    auto& event = static_cast<CudaEvent&>(any_event);
    if (event.known_finished) return;
    if (is_exposed()) flush_backlog();
    const auto now = [this, &event] {
      event.recording.flush();
      stream_.wait(event.handle());
    };
    const bool enqueued = unless_gated([&] {
      if (defers(Flood::of_this_thread().ongoing() || !event.recording.made())) {
        event.note_deferred_wait(stream_.backlog().defer(now));
      } else {
        now();
      }
    });
    if (!enqueued) event.synchronize();
  }

  // To ask about a stream would spoil a graph that the program is capturing from it.
  bool finished() override { return !(is_exposed() && is_capturing()) && stream_.finished(); }

  bool try_close_gate(GateNeed need) override {
    flush_backlog();
    const std::lock_guard lock(gate_mutex_);
    if (gates_opened_ == nullptr) {
      const Context::Current current(context_);
      void* word = nullptr;
      context_.check(
          driver().cuMemHostAlloc(&word, sizeof *gates_opened_, CU_MEMHOSTALLOC_DEVICEMAP),
          "cuMemHostAlloc");
      gates_opened_ = new (word) std::atomic<std::uint32_t>(0);
    }
    if (all_gates_open() && !gates_.try_add(need)) return false;
    stream_.wait_for_value(gates_opened_, ++gates_closed_);
    return true;
  }

  void open_gate() override {
    const std::lock_guard lock(gate_mutex_);
    assert(!all_gates_open());
    // Release: the work behind the gate may read what host tasks wrote to pinned memory.
    gates_opened_->fetch_add(1, std::memory_order_release);
    if (all_gates_open()) gates_.remove();
  }

  void* native_handle() override {
    if (!exposed_.exchange(true, std::memory_order_relaxed)) gates_.withdraw(stream_);
    return stream_.handle();
  }

 private:
  [[nodiscard]] bool is_exposed() const { return exposed_.load(std::memory_order_relaxed); }

  bool is_capturing() {
    const Context::Current current(context_);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    driver().cuStreamIsCapturing(stream_.handle(), &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  /// An exposed stream has the program's own work on it, so it has no other way to go.
  template <class Work>
  bool unless_gated(const Work& work) {
    if (!is_exposed()) return gates_.unless_gated(work);
    work();
    return true;
  }

  /// Has `make(stream, arguments)` called, now or by a submitter. False if a gate is closed.
  template <class Make>
  bool try_launch(const Make& make, Arguments arguments) {
    Flood& flood = Flood::of_this_thread();
    const bool enqueued = unless_gated([&] {
      if (!defers(flood.begin_launch())) {
        make(stream_, arguments);
        return;
      }
      stats::add(stats::Counter::launches_by_submitters);
      const Backlog::Ticket ticket =
          stream_.backlog().defer([this, make](Arguments copy) { make(stream_, copy); }, arguments);
      stream_.backlog().hand_over();
      flood.note_deferred(ticket);
    });
    flood.end_launch();
    return enqueued;
  }

  /// Whether the next call goes to the backlog: it has to if that is not empty.
  bool defers(bool worthwhile) {
    if (is_exposed() || submitters().most_threads() == 0) return false;
    return worthwhile || !stream_.backlog().last().made();
  }

  /// Precedes each call that is never deferred.
  void flush_backlog() { Flood::of_this_thread().interrupt(stream_.backlog().last()); }

  [[nodiscard]] bool all_gates_open() const {
    return gates_opened_->load(std::memory_order_relaxed) == gates_closed_;
  }

  Context& context_;
  GateKeeper& gates_;
  CudaStream stream_;
  std::atomic<bool> exposed_{false};  // Relaxed: it is set before the queue is first used.

  std::mutex gate_mutex_;                               // Guards the two counts.
  std::atomic<std::uint32_t>* gates_opened_ = nullptr;  // In pinned memory, polled by the device.
  std::uint32_t gates_closed_ = 0;
};

}  // namespace

std::unique_ptr<Queue> create_cuda_queue(Context& context, GateKeeper& gates) {
  return std::make_unique<CudaQueue>(context, gates);
}

}  // namespace sluice::backend::cuda
