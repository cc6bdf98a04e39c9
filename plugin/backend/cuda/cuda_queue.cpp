#include "backend/cuda/cuda_queue.h"

#include <algorithm>
#include <atomic>

#include "support/backoff.h"
#include "support/error.h"

namespace sluice::backend::cuda {
namespace {

// More dynamic shared memory than this must be asked for per function.
constexpr std::uint32_t kDefaultSharedBytes = 48 * 1024;

class CudaEvent final : public Event {
 public:
  explicit CudaEvent(Context& context) : context_(context) {
    const Context::Current current(context_);
    context_.check(driver().cuEventCreate(&event_, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
  }
  ~CudaEvent() override { driver().cuEventDestroy(event_); }

  bool finished() override {
    const Context::Current current(context_);
    return context_.is_finished(driver().cuEventQuery(event_), "running a kernel or copy");
  }

  // The driver either spins for the whole wait or makes every event slower; polling does neither.
  void synchronize() override {
    for (const Backoff backoff; !finished();) backoff.pause();
  }

  [[nodiscard]] CUevent handle() const { return event_; }

 private:
  Context& context_;
  CUevent event_ = nullptr;
};

void run_and_delete(void* argument) noexcept {
  const std::unique_ptr<std::function<void()>> function(
      static_cast<std::function<void()>*>(argument));
  or_fatal(*function);
}

class CudaQueue final : public Queue {
 public:
  CudaQueue(Context& context, GateKeeper& gates) : context_(context), gates_(gates) {
    const Context::Current current(context_);
    context_.check(driver().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
  }

  ~CudaQueue() override {
    driver().cuStreamDestroy(stream_);
    if (gates_opened_ != nullptr) driver().cuMemFreeHost(gates_opened_);
  }

  void launch(const Function& function, const Geometry& geometry,
              std::span<void* const> arguments) override {
    const Context::Current current(context_);
    auto* const kernel = static_cast<CUfunction>(function.handle);
    if (geometry.shared_bytes > kDefaultSharedBytes) {
      context_.check(
          driver().cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      static_cast<int>(geometry.shared_bytes)),
          "reserving dynamic shared memory");
    }
    std::size_t bytes = arguments.size_bytes();
    // NOLINTBEGIN(performance-no-int-to-ptr)
    std::array<void*, 5> packed{CU_LAUNCH_PARAM_BUFFER_POINTER,
                                const_cast<void**>(arguments.data()), CU_LAUNCH_PARAM_BUFFER_SIZE,
                                &bytes, CU_LAUNCH_PARAM_END};
    // NOLINTEND(performance-no-int-to-ptr)
    const auto& [teams, threads, shared_bytes] = geometry;
    context_.check(driver().cuLaunchKernel(kernel, teams[0], teams[1], teams[2], threads[0],
                                           threads[1], threads[2], shared_bytes, stream_, nullptr,
                                           arguments.empty() ? nullptr : packed.data()),
                   "cuLaunchKernel");
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (try_copy_pageable(to, from, bytes)) return;
    constexpr std::uint32_t kThreads = 256;
    constexpr std::size_t kMostTeams = 64;
    const auto teams = static_cast<std::uint32_t>(std::min(bytes / kThreads / 8 + 1, kMostTeams));
    launch(gates_.copy_kernel(), {.teams = {teams, 1, 1}, .threads = {kThreads, 1, 1}},
           std::array{to, const_cast<void*>(from), pointer_to(bytes)});
  }

  bool try_copy_pageable(void* to, const void* from, std::size_t bytes) override {
    return gates_.unless_gated([&] {
      const Context::Current current(context_);
      context_.check(
          driver().cuMemcpyAsync(device_pointer(to), device_pointer(from), bytes, stream_),
          "cuMemcpyAsync");
    });
  }

  void call(std::function<void()> function) override {
    const Context::Current current(context_);
    auto* const owned = new std::function<void()>(std::move(function));
    const CUresult result = driver().cuLaunchHostFunc(stream_, run_and_delete, owned);
    if (result != CUDA_SUCCESS) delete owned;
    context_.check(result, "cuLaunchHostFunc");
  }

  void call_past_gates(std::function<void()> function) override {
    if (gates_.unless_gated([&] { call(std::move(function)); })) return;
    for (const Backoff backoff; !finished();) backoff.pause();
    function();
  }

  void record(Event& event) override {
    const Context::Current current(context_);
    context_.check(driver().cuEventRecord(static_cast<CudaEvent&>(event).handle(), stream_),
                   "cuEventRecord");
  }

  void wait(Event& event) override {
    const Context::Current current(context_);
    context_.check(driver().cuStreamWaitEvent(stream_, static_cast<CudaEvent&>(event).handle(), 0),
                   "cuStreamWaitEvent");
  }

  bool finished() override {
    const Context::Current current(context_);
    return context_.is_finished(driver().cuStreamQuery(stream_), "running a kernel or copy");
  }

  bool try_close_gate() override {
    const Context::Current current(context_);
    const std::lock_guard lock(gate_mutex_);
    if (gates_opened_ == nullptr) {
      void* word = nullptr;
      context_.check(
          driver().cuMemHostAlloc(&word, sizeof *gates_opened_, CU_MEMHOSTALLOC_DEVICEMAP),
          "cuMemHostAlloc");
      gates_opened_ = new (word) std::atomic<std::uint32_t>(0);
    }
    if (all_gates_open() && !gates_.try_add()) return false;
    context_.check(driver().cuStreamWaitValue32(stream_, device_pointer(gates_opened_),
                                                ++gates_closed_, CU_STREAM_WAIT_VALUE_GEQ),
                   "cuStreamWaitValue32");
    return true;
  }

  void open_gate() override {
    const std::lock_guard lock(gate_mutex_);
    // Release: the work behind the gate may read what host tasks wrote to pinned memory.
    gates_opened_->fetch_add(1, std::memory_order_release);
    if (all_gates_open()) gates_.remove();
  }

  void* native_handle() override { return stream_; }

 private:
  [[nodiscard]] bool all_gates_open() const {
    return gates_opened_->load(std::memory_order_relaxed) == gates_closed_;
  }

  Context& context_;
  GateKeeper& gates_;
  CUstream stream_ = nullptr;
  std::mutex gate_mutex_;                               // Guards the two counts.
  std::atomic<std::uint32_t>* gates_opened_ = nullptr;  // In pinned memory, polled by the device.
  std::uint32_t gates_closed_ = 0;
};

}  // namespace

std::unique_ptr<Queue> create_cuda_queue(Context& context, GateKeeper& gates) {
  return std::make_unique<CudaQueue>(context, gates);
}

std::unique_ptr<Event> create_cuda_event(Context& context) {
  return std::make_unique<CudaEvent>(context);
}

}  // namespace sluice::backend::cuda
