#include "backend/fault_injection.h"

#include <atomic>

#include "backend/forwarding_backend.h"
#include "support/error.h"
#include "support/options.h"

namespace sluice::backend {
namespace {

using Call = InjectedFault::Call;

bool is_due(Call call) {
  static std::atomic<std::size_t> calls{0};  // Relaxed: it only picks the victim.
  const std::optional<InjectedFault>& fault = options().fault;
  if (!fault || call != fault->call) return false;
  const std::size_t number = calls.fetch_add(1, std::memory_order_relaxed) + 1;
  if (number == fault->number) inform("injecting the fault that SLUICE_INJECT_FAULT asks for");
  return fault->lasting ? number >= fault->number : number == fault->number;
}

void fail_if_due(Call call) {
  if (is_due(call)) throw Error(Error::Cause::device_failure, "an injected fault");
}

class FaultyModule final : public Module {
 public:
  explicit FaultyModule(std::unique_ptr<Module> real) : real_(std::move(real)) {}

  std::optional<Function> function(const std::string& name) override {
    fail_if_due(Call::function);
    return real_->function(name);
  }

  void* variable(const std::string& name) override {
    fail_if_due(Call::variable);
    return real_->variable(name);
  }

 private:
  const std::unique_ptr<Module> real_;
};

class FaultyEvent final : public Event {
 public:
  explicit FaultyEvent(std::unique_ptr<Event> real) : real_(std::move(real)) {}

  static Event& real(Event& event) { return *static_cast<FaultyEvent&>(event).real_; }

  bool finished() override {
    fail_if_due(Call::query);
    return real_->finished();
  }

  void synchronize() override {
    fail_if_due(Call::synchronize);
    real_->synchronize();
  }

  double seconds_since(Event& other) override { return real_->seconds_since(real(other)); }
  std::optional<std::chrono::steady_clock::time_point> host_time() override {
    return real_->host_time();
  }

 private:
  const std::unique_ptr<Event> real_;
};

class FaultyQueue final : public Queue {
 public:
  explicit FaultyQueue(std::unique_ptr<Queue> real) : real_(std::move(real)) {}

  void submit(Operation&& operation) override {
    constexpr std::array kByAlternative{Call::launch, Call::copy, Call::fill, Call::call};
    static_assert(kByAlternative.size() == std::variant_size_v<Operation>);
    Queue& queue = unless(kByAlternative[operation.index()]);
    queue.submit(std::move(operation));
  }
  void launch_graph(Graph& graph, Arguments packed) override {
    unless(Call::launch_graph).launch_graph(graph, packed);
  }
  void record(Event& event) override { unless(Call::record).record(FaultyEvent::real(event)); }
  void wait(Event& event) override { unless(Call::wait).wait(FaultyEvent::real(event)); }
  bool finished() override { return unless(Call::query).finished(); }
  void stop_threads() override { real_->stop_threads(); }
  bool try_close_gate(GateNeed need) override {
    return !is_due(Call::close_gate) && real_->try_close_gate(need);
  }
  void open_gate() override { real_->open_gate(); }
  void* native_handle() override { return real_->native_handle(); }

 private:
  /// The real queue, unless that call is to fail.
  Queue& unless(Call call) {
    fail_if_due(call);
    return *real_;
  }

  const std::unique_ptr<Queue> real_;
};

class FaultyBackend final : public ForwardingBackend {
 public:
  using ForwardingBackend::ForwardingBackend;

  std::unique_ptr<Module> load(const ElfImage& image) override {
    fail_if_due(Call::load);
    return std::make_unique<FaultyModule>(ForwardingBackend::load(image));
  }

  std::unique_ptr<Queue> create_queue() override {
    fail_if_due(Call::create_queue);
    return std::make_unique<FaultyQueue>(ForwardingBackend::create_queue());
  }

  // Only calls of a queue are counted.
  Executor* immediate() override { return nullptr; }

  std::unique_ptr<Event> create_event(Timing timing) override {
    fail_if_due(Call::create_event);
    return std::make_unique<FaultyEvent>(ForwardingBackend::create_event(timing));
  }

  std::unique_ptr<Graph> create_graph(const Graph::Nodes& nodes) override {
    fail_if_due(Call::create_graph);
    return ForwardingBackend::create_graph(nodes);
  }

  std::unique_ptr<LibraryHandle> create_handle(Library library) override {
    fail_if_due(Call::create_handle);
    return ForwardingBackend::create_handle(library);
  }

  void* allocate(std::size_t bytes, MemoryKind kind) override {
    return is_due(Call::allocate) ? nullptr : ForwardingBackend::allocate(bytes, kind);
  }

  bool try_pin(void* memory, std::size_t bytes) override {
    return !is_due(Call::pin) && ForwardingBackend::try_pin(memory, bytes);
  }
};

}  // namespace

std::unique_ptr<Backend> with_injected_fault(std::unique_ptr<Backend> real) {
  if (!options().fault) return real;
  return std::make_unique<FaultyBackend>(std::move(real));
}

}  // namespace sluice::backend
