#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backend/elf_image.h"
#include "backend/graph.h"
#include "backend/operation.h"
#include "support/lifetime.h"

/// What the runtime needs from one device. Every function is thread safe and throws Error.
namespace sluice::backend {

/// Of all memory that a back end allocates.
inline constexpr std::size_t kAlignment = 256;

constexpr std::size_t aligned(std::size_t bytes) {
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

enum class MemoryKind {
  device,
  pinned,  // Host memory that the device can reach.
  shared,  // Migrates between host and device.
};

/// Memory that was allocated or pinned through a device's driver, by Sluice or by the program.
struct KnownMemory {
  MemoryKind kind;
  std::size_t bytes_left;  // From the address that was asked about.
  std::size_t device = 0;  // Of device memory: its back end's index among those found together.
  bool is_only_for_copies = false;  // Kernels would need another address for it.
};

/// A loaded image.
class Module : Immovable {
 public:
  virtual ~Module() = default;
  /// Empty if the image has no such kernel.
  virtual std::optional<Function> function(const std::string& name) = 0;
  /// The device address of a variable; null if the image has none of that name.
  virtual void* variable(const std::string& name) = 0;
};

/// The position in a queue where it was last recorded.
class Event : Immovable {
 public:
  virtual ~Event() = default;
  virtual bool finished() = 0;
  /// Blocks, and sleeps unless the wait is short.
  virtual void synchronize() = 0;
  /// Both events must be timed, of one device, and finished. The result may be negative.
  virtual double seconds_since(Event& other) = 0;
  /// When a timed event finished, if the device has the host's clock.
  virtual std::optional<std::chrono::steady_clock::time_point> host_time() { return std::nullopt; }
};

/// A timed event costs more to record.
enum class Timing { untimed, timed };

/// Carries out operations in the order that it gets them, unless a launch may overtake.
class Executor : Immovable {
 public:
  virtual ~Executor() = default;
  virtual void submit(Operation&& operation) = 0;
};

enum class GateNeed {
  optional,  // Only if the device's other queues can go on beside the gate.
  urgent,    // Even if they cannot, since the alternative may be a wait that never ends.
};

/// Apart from a pageable copy, nothing here waits for the device, unless another queue has a closed
/// gate and the device cannot otherwise keep this one clear of it.
class Queue : public Executor {
 public:
  virtual void record(Event& event) = 0;
  /// Waits for the event as it is recorded now. It may belong to another device.
  virtual void wait(Event& event) = 0;
  virtual bool finished() = 0;
  /// What an interop object gives out as `targetsync`. To be asked for before its first use.
  virtual void* native_handle() = 0;

  // The rest is optional.

  /// If the queue is idle, ends any thread of its own until there is more to do.
  virtual void stop_threads() {}
  /// Launches the graph as one operation, with what Graph::pack has made of a launch of each node.
  /// The graph must live until they have finished. By default they go one by one.
  virtual void launch_graph(Graph& graph, Arguments packed);
  /// Stops all later operations until the matching `open_gate`. Gates open in the order that they
  /// were closed. False if the device cannot have another gated queue, or has no gates.
  [[nodiscard]] virtual bool try_close_gate(GateNeed /*need*/) { return false; }
  virtual void open_gate() {}
};

enum class Library { blas, solver };

/// The handle of a vendor library.
class LibraryHandle : Immovable {
 public:
  virtual ~LibraryHandle() = default;
  virtual void bind(Queue& queue) = 0;
  /// Undoes `bind` and the modes that the program may have changed.
  virtual void reset() noexcept = 0;
  virtual void* native_handle() = 0;
};

/// Limits of a device that runs kernels as a grid of teams.
struct GridLimits {
  std::uint32_t warp_size = 0;
  std::uint32_t max_threads = 0;
  std::uint32_t max_teams = 0;
  std::uint32_t resident_warps = 0;
  // For a launch whose clauses and loop ask for nothing else.
  std::uint32_t usual_threads = 0;
  std::uint32_t usual_teams = 0;
  std::uint64_t clock_frequency = 1'000'000'000;  // Of the clock that kernels read.
};

struct Description {
  std::string name;
  std::string architecture;
  std::string unique_id;
  unsigned elf_machine = EM_NONE;
  std::size_t memory_bytes = 0;
  std::size_t max_queues = 0;
  /// How many queues it can feed without one being in another's way.
  std::size_t channels = SIZE_MAX;
  /// Set if foreign calls can wait for a closed gate, and keep the device from other work
  /// meanwhile. It tells the user which calls those are, and what to do.
  const char* gate_deadlock_advice = nullptr;
  /// Whether freeing memory waits for all work on the device, the program's own included.
  bool free_waits = false;
  /// Whether a stream gets the least busy queue. Otherwise streams take the queues in turn.
  bool tracks_busy_queues = true;
  /// Empty where a kernel is a plain call that makes its own teams.
  std::optional<GridLimits> grid;
  bool has_libraries = false;
  /// Whether kernels can use ordinary host memory.
  bool can_use_host_memory = false;
  /// Whether its memory is the host's, and its images are loaded by the system's loader.
  bool is_host = false;

  /// With "init" or "fini", the kernels that run an image's constructors or destructors.
  const char* structor_kernel_prefix = "";
  bool linker_gathers_structors = false;
  // The vendor's own functions, for messages.
  const char* free_function = "free";
  const char* reset_function = "a reset";
  // As omp_get_interop_* reports them.
  int foreign_runtime_id = 0;
  const char* foreign_runtime_name = "";
  int vendor_id = 0;
  const char* vendor_name = "";
  std::intptr_t native_device = 0;

  /// Changes the name and the id if SLUICE_SPLIT_GPU makes several devices of one.
  void mark_as_part(std::size_t part);

  /// One line, for people.
  [[nodiscard]] std::string summary() const;
};

/// What of one device can use another's memory.
enum class PeerAccess { nothing, copies, kernels_too };

/// The host's memory that is not in use.
std::size_t free_host_bytes();

class Backend : Immovable {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  /// How well the image suits this device: 0 if it cannot run, else the higher the better.
  [[nodiscard]] virtual unsigned fit(const ElfImage& image) const = 0;
  virtual std::unique_ptr<Module> load(const ElfImage& image) = 0;

  virtual std::unique_ptr<Queue> create_queue() = 0;
  virtual std::unique_ptr<Event> create_event(Timing timing) = 0;

  /// Null when the memory is used up.
  virtual void* allocate(std::size_t bytes, MemoryKind kind) = 0;
  /// May wait for the whole device; see `unless_gated`.
  virtual void free(void* memory, MemoryKind kind) noexcept = 0;
  /// How much more of that kind there is to be had, roughly. For messages.
  virtual std::size_t free_bytes(MemoryKind kind) = 0;
  /// Empty for ordinary host memory and for values that are not addresses.
  virtual std::optional<KnownMemory> classify(const void* pointer) = 0;
  /// Makes ordinary host memory pinned, for all devices of this kind. False if that is refused.
  [[nodiscard]] virtual bool try_pin(void* memory, std::size_t bytes) = 0;
  virtual void unpin(void* memory) noexcept = 0;

  // The rest is optional: each default is right for a device that lacks the feature.

  /// Null if the device has no graphs; loops are then not replayed. Destroying a graph may wait for
  /// the whole device, and so may making one beyond Graph::kBudget.
  virtual std::unique_ptr<Graph> create_graph(const Graph::Nodes& /*nodes*/) { return nullptr; }
  /// A launch that carries out the Stores that are given as its arguments. Unlike a copy, it needs
  /// no staging memory and can be a node of a graph. Null if there is none, or none yet.
  virtual const Launch* store_kernel() { return nullptr; }
  /// Called only if the description has `has_libraries`.
  virtual std::unique_ptr<LibraryHandle> create_handle(Library /*library*/) { return nullptr; }
  /// Runs `work`, which may wait for the whole device, unless a closed gate would stop it for good.
  virtual bool unless_gated(const std::function<void()>& work) {
    work();
    return true;
  }

  /// Sets aside what further queues and graphs need, so that making them never waits for the
  /// device. The first call may.
  virtual void reserve_queues() {}
  /// Lets the calling thread itself carry out a construct that it would only wait for.
  virtual Executor* immediate() { return nullptr; }
  /// Blocks as `free` does, until all work on the device has finished, the program's own included.
  /// False if it has no means to.
  [[nodiscard]] virtual bool try_wait_for_all_work() { return false; }
  /// Whether the program has reset the device, which destroys all that was made on it. Cheap.
  [[nodiscard]] virtual bool was_reset() { return false; }
  /// Lets it use as much as it can of the memory of the device with that `native_context`.
  [[nodiscard]] virtual PeerAccess enable_peer_access(void* /*other_context*/) {
    return PeerAccess::nothing;
  }

  /// Null if it reports the times of tagged launches, and otherwise a lasting text that says why it
  /// does not. That is settled once it has loaded an image. Cheap.
  [[nodiscard]] virtual const char* why_no_kernel_times() { return "the device has no other way"; }
  /// Reports the times that it has kept back. It may take a while, but waits for no kernel.
  /// Some may stay behind those of an unfinished kernel, unless `is_last`, which gives that one up.
  virtual void flush_kernel_times(bool /*is_last*/) {}

  /// Makes this the device that libraries use on this thread.
  virtual void make_current() {}
  /// Makes it that device only while `work` runs.
  virtual void while_current(const std::function<void()>& work) { work(); }
  /// What an interop object gives out as `device_context`.
  virtual void* native_context() { return nullptr; }
};

}  // namespace sluice::backend
