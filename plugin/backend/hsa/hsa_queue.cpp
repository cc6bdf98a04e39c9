// Kernels are packets in a ring, but copies and host calls run outside of it, and only signals
// order them. So a queue keeps its *frontier*: the signals that together stand for all that it has
// been given. An operation waits for the frontier and then replaces it, and an event is a copy of
// it. Neither needs a packet of its own, which would hold up the ring for other streams.
#include "backend/hsa/hsa_queue.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "backend/hsa/faults.h"
#include "backend/hsa/ring.h"
#include "support/backoff.h"
#include "support/error.h"

namespace sluice::backend::hsa {
namespace {

struct Step {
  Signal signal;
  const Ring* ring = nullptr;  // If it is a packet.
};
using Frontier = std::vector<Step>;

constexpr std::size_t kWidestFrontier = 16;

bool has_finished(const Frontier& frontier) {
  if (std::ranges::all_of(frontier, is_done, &Step::signal)) return true;
  require_no_fault();
  return false;
}

// The runtime's own wait would not end at a fault.
void wait_until_finished(const Frontier& frontier) {
  for (const Backoff backoff; !has_finished(frontier);) backoff.pause();
}

class HsaEvent final : public Event {
 public:
  explicit HsaEvent(Timing timing) : timing_(timing) {}

  bool finished() override { return has_finished(frontier()); }
  void synchronize() override { wait_until_finished(frontier()); }

  double seconds_since(Event& other) override {
    return time_between(static_cast<HsaEvent&>(other).tick(), tick()).count();
  }

  [[nodiscard]] bool is_timed() const { return timing_ == Timing::timed; }

  Frontier frontier() {
    const std::lock_guard lock(mutex_);
    return frontier_;
  }

  void set(const Frontier& frontier, hsa_agent_t agent) {
    const std::lock_guard lock(mutex_);
    frontier_ = frontier;
    agent_ = agent;
  }

 private:
  std::uint64_t tick() {
    const std::lock_guard lock(mutex_);
    return ticks_of(frontier_.at(0).signal, agent_).end;
  }

  const Timing timing_;
  std::mutex mutex_;  // Guards both fields below.
  Frontier frontier_;
  hsa_agent_t agent_{};
};

struct PendingCall {
  std::function<void()> function;
  hsa_signal_t completion;
};

bool make_call(hsa_signal_value_t /*value*/, void* data) {
  std::unique_ptr<PendingCall> call(static_cast<PendingCall*>(data));
  const hsa_signal_t completion = call->completion;
  or_fatal(call->function);
  call.reset();
  api().hsa_signal_store_screlease(completion, 0);
  return false;  // It is not to be called again.
}

class HsaQueue final : public Queue {
 public:
  explicit HsaQueue(Device& device) : device_(device), ring_(device.gpu) {}

  void submit(Operation&& operation) override {
    const std::lock_guard lock(mutex_);
    retire();
    // What runs outside the ring has to follow the program's own packets too.
    if (is_exposed_ && !std::holds_alternative<Launch>(operation)) join();
    std::visit([this](auto& each) { enqueue(each); }, operation);
    hold_back_foreign_work();
  }

  void record(Event& event) override {
    auto& own = static_cast<HsaEvent&>(event);
    const std::lock_guard lock(mutex_);
    retire();
    if (own.is_timed() || is_exposed_) join();
    own.set(frontier_, device_.gpu.agent);
  }

  void wait(Event& event) override {
    const Frontier awaited = static_cast<HsaEvent&>(event).frontier();
    const std::lock_guard lock(mutex_);
    retire();
    frontier_.insert(frontier_.end(), awaited.begin(), awaited.end());
    if (frontier_.size() > kWidestFrontier) join();
    hold_back_foreign_work();
  }

  bool finished() override {
    const std::lock_guard lock(mutex_);
    retire();
    // Only a packet behind the program's own can tell of their end.
    if (is_exposed_ && ring_.ends_with_foreign_packet()) {
      if (ring_.is_full()) return false;
      join();
    }
    return has_finished(frontier_);
  }

  void* native_handle() override {
    const std::lock_guard lock(mutex_);
    is_exposed_ = true;
    return ring_.handle();
  }

  bool try_close_gate(GateNeed /*need*/) override {
    const Signal gate = device_.signals.take();
    std::unique_lock gates_lock(gates_mutex_);
    closed_gates_.push_back(gate);
    gates_lock.unlock();
    const std::lock_guard lock(mutex_);
    frontier_.push_back({gate});
    hold_back_foreign_work();
    return true;
  }

  void open_gate() override {
    const std::lock_guard lock(gates_mutex_);
    api().hsa_signal_store_screlease(*closed_gates_.front(), 0);
    closed_gates_.pop_front();
  }

 private:
  /// What an unfinished operation uses.
  struct InFlight {
    Signal signal;
    Frontier awaited;
    std::shared_ptr<std::byte> buffer;
  };

  // All that follows needs mutex_.

  void enqueue(const Launch& launch) {
    const KernelLayout& layout = static_cast<const LoadedKernel*>(launch.function.handle)->layout;
    auto block = device_.arguments.take(layout.block_bytes);
    layout.write_arguments(launch, block.get());
    const Signal signal = device_.signals.take();
    if (launch.may_overtake && !is_exposed_ && frontier_.size() < kWidestFrontier) {
      ring_.dispatch(launch, block.get(), Ring::Start::at_once, *signal);
      frontier_.push_back({signal, &ring_});
      in_flight_.push_back({signal, {}, std::move(block)});
    } else {
      hold_ring_for_frontier();
      ring_.dispatch(launch, block.get(), Ring::Start::after_all, *signal);
      advance({signal, &ring_}, std::move(block));
    }
    if (launch.tag != 0) device_.dispatch_times.add(launch.tag, signal);
  }

  void enqueue(const Copy& copy) {
    if (copy.is_pageable) wait_until_finished(frontier_);
    copy.shape.for_each_row(copy.to, copy.from, [&](std::byte* to, const std::byte* from) {
      if (!copy.is_pageable) return copy_bytes(to, from, copy.shape.bytes);
      check(api().hsa_memory_copy(to, from, copy.shape.bytes), "copying");
    });
  }

  // The runtime's own fill blocks, and takes only whole words. So this fills the start, and then
  // copies all that is filled so far onto the next part.
  void enqueue(const Fill& fill) {
    constexpr std::size_t kFirstBytes = 4096;
    auto* const to = static_cast<std::byte*>(fill.to);
    std::size_t filled = std::min(fill.bytes, kFirstBytes);
    const auto pattern = device_.arguments.take(filled);
    std::fill_n(pattern.get(), filled, fill.value);
    copy_bytes(to, pattern.get(), filled, pattern);
    for (; filled < fill.bytes; filled *= 2)
      copy_bytes(to + filled, to, std::min(filled, fill.bytes - filled));
  }

  // The runtime calls a function when one signal has changed.
  void enqueue(HostCall& call) {
    if (frontier_.size() != 1) join();
    const Signal signal = device_.signals.take();
    auto pending = std::make_unique<PendingCall>(PendingCall{std::move(call.function), *signal});
    check(api().hsa_amd_signal_async_handler(*frontier_.front().signal, HSA_SIGNAL_CONDITION_EQ, 0,
                                             make_call, pending.get()),
          "enqueuing a host function");
    pending.release();  // NOLINT(bugprone-unused-return-value): `make_call` owns it now.
    advance({signal});
  }

  void copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes,
                  std::shared_ptr<std::byte> buffer = nullptr) {
    if (bytes == 0) return;
    // Copies take no room in the ring, so nothing else would bound their signals.
    if (in_flight_.size() >= std::size_t{kWidestFrontier} * ring_.handle()->size) {
      wait_until_finished({{in_flight_.front().signal}});
      retire();
    }
    const Memory::Side target = device_.memory.side_of(to, device_.gpu);
    const Memory::Side source = device_.memory.side_of(from, device_.gpu);
    const std::vector<hsa_signal_t> awaited = signals_of_frontier(nullptr);
    const Signal signal = device_.signals.take();
    check(
        api().hsa_amd_memory_async_copy(target.address, target.agent, source.address, source.agent,
                                        bytes, static_cast<std::uint32_t>(awaited.size()),
                                        awaited.empty() ? nullptr : awaited.data(), *signal),
        "enqueuing a copy");
    advance({signal}, std::move(buffer));
  }

  /// Leaves out the packets of `except`.
  [[nodiscard]] std::vector<hsa_signal_t> signals_of_frontier(const Ring* except) const {
    std::vector<hsa_signal_t> signals;
    for (const Step& step : frontier_) {
      if (except == nullptr || step.ring != except) signals.push_back(*step.signal);
    }
    return signals;
  }

  /// A packet that then starts after all others of the ring follows the whole frontier.
  void hold_ring_for_frontier() { ring_.wait_for(signals_of_frontier(&ring_)); }

  /// Makes the frontier one packet, which also follows any of the program's own.
  void join() {
    const Signal signal = device_.signals.take();
    hold_ring_for_frontier();
    ring_.mark(*signal);
    advance({signal, &ring_});
  }

  void hold_back_foreign_work() {
    if (is_exposed_ && !signals_of_frontier(&ring_).empty()) join();
  }

  void advance(const Step& step, std::shared_ptr<std::byte> buffer = nullptr) {
    in_flight_.push_back({step.signal, std::exchange(frontier_, {step}), std::move(buffer)});
  }

  void retire() {
    while (!in_flight_.empty() && is_done(in_flight_.front().signal)) in_flight_.pop_front();
    std::erase_if(frontier_, [](const Step& step) { return is_done(step.signal); });
  }

  Device& device_;
  std::mutex mutex_;  // Guards the next four fields.
  Ring ring_;
  Frontier frontier_;
  std::deque<InFlight> in_flight_;
  bool is_exposed_ = false;
  // A lock of its own, since the holder of mutex_ may be waiting for room behind a gate.
  std::mutex gates_mutex_;
  std::deque<Signal> closed_gates_;  // Guarded by gates_mutex_.
};

}  // namespace

std::unique_ptr<Queue> create_hsa_queue(Device& device) {
  return std::make_unique<HsaQueue>(device);
}

std::unique_ptr<Event> create_hsa_event(Timing timing) {
  return std::make_unique<HsaEvent>(timing);
}

}  // namespace sluice::backend::hsa
