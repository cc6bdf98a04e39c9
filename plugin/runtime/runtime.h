#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/program_memory.h"
#include "runtime/target.h"

namespace sluice {

/// What the runtime needs from the host's OpenMP runtime, which only the layers above it know.
class FrontEnd : Immovable {
 public:
  virtual ~FrontEnd() = default;

  /// Of the calling thread.
  virtual int default_device() = 0;
  /// For this thread, and for every thread that has yet to start.
  virtual void set_initial_default_device(int device) = 0;
  /// Called once, before any other thread can use the devices.
  virtual void devices_chosen() = 0;
  /// Precedes each loading of programs. It connects an OMPT tool if there is one.
  virtual void connect_tool(int device_count) = 0;
  /// Blocks until the kernel that the main thread runs itself, if any, has ended.
  virtual void wait_for_main_thread() = 0;
};

/// The registered programs and the devices. The devices are chosen at their first use, by the
/// images registered until then. Thread safe.
class Runtime : Immovable {
 public:
  explicit Runtime(FrontEnd& front_end) : front_end_(front_end) {}

  void add_program(Program program);
  /// Blocks until all work in flight has finished.
  void remove_program(const void* descriptor);
  /// The program of the module in which this address lies; null if that has registered none.
  [[nodiscard]] const Program* program_containing(const void* address);
  /// For the programs that are added from now on, whose compiler did not put it in their entries.
  void require_unified_memory();

  /// This is also the host's device number.
  int device_count();
  /// Whether it is one of the host's own two numbers.
  [[nodiscard]] bool is_initial_device(std::int64_t number);
  /// Whether a routine with this number uses the host's memory. Without devices any number does,
  /// as in a construct, unless offload is mandatory.
  [[nodiscard]] bool is_host(std::int64_t number);
  [[nodiscard]] bool is_device(std::int64_t number);
  /// Whether a construct with this number runs on the host.
  [[nodiscard]] bool means_host(std::int64_t number) {
    return !is_device(number) && (device_count() == 0 || is_host(number));
  }

  // These throw an Error whose cause is bad_argument if there is no such device.
  /// The device of that number, with every program loaded, for the thread that meets a construct or
  /// a routine. Under SLUICE_CURRENT_DEVICE=follow it becomes that thread's current one.
  Target& target(std::int64_t number) { return follow(loaded_target(number, generation())); }

  /// Loads the programs of that generation on the device, for the thread that creates a target
  /// task. By default it costs nothing once they are loaded.
  void load_programs(std::int64_t number, std::uint64_t generation);

  /// Under SLUICE_CURRENT_DEVICE=follow, makes the device current if it can still be used.
  void follow(std::int64_t number);

  /// Grows with each program that is added.
  [[nodiscard]] std::uint64_t generation() const {
    return generation_.load(std::memory_order_relaxed);
  }
  /// The device that `target` gives, or null for the host.
  Device* device_or_host(std::int64_t number) {
    return is_host(number) ? nullptr : &target(number).device();
  }
  /// Does not start the device.
  const backend::Description& description(std::int64_t number) {
    return slot(number).target->device().backend().description();
  }
  /// Blocks until that device, or every one, is idle, and gives back what it keeps for reuse.
  void pause(std::optional<int> number);

  // For Sluice's own functions, which a program without any image may call too. The devices are
  // then the best there are.
  int device_count_for_api();
  Device& device_for_api(int number);
  int default_device_for_api();

  /// Neither chooses the devices nor starts them. Leaves out those that the program has reset.
  template <class Visit>
  void for_each_target(const Visit& visit) {
    if (!chosen_.load(std::memory_order_acquire)) return;
    for (const Slot& each : slots_) {
      if (!each.target->device().backend().was_reset()) visit(*each.target);
    }
  }

  ProgramMemory& memory() { return memory_; }
  /// For a thread that has waited for device work; see MemoryManager::trim_if_idle. Cheap.
  void trim_memory();

  /// Where a construct runs; null for the host. `requested` is -1 if it has no device clause.
  /// Throws if that is the host although offload is mandatory.
  Target* target_for_construct(std::int64_t requested, int default_device,
                               std::uint64_t generation);
  /// Where a target task runs, or null. Any thread may run that task, so no device becomes current.
  Target* target_for_task(std::int64_t requested, int default_device, std::uint64_t generation);

  /// Says, once for each reason, that work stays on the host. Throws if offload is mandatory.
  void fall_back(const std::string& reason);

  /// Blocks until the work that is enqueued or held has finished.
  void drain();
  /// Drains, and ends the threads that libomp may know, so that it can shut down.
  void stop_threads();
  /// Stops the threads. Once no program is left, also tells an OMPT tool that the devices have
  /// ended.
  void stop_threads_at_exit();

  [[nodiscard]] bool was_used() const { return used_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::string describe_devices() const;
  [[nodiscard]] std::string describe_regions_in_flight();

 private:
  struct Slot {
    std::unique_ptr<Target> target;
    // Release and acquire publish the programs loaded up to that generation.
    std::atomic<std::uint64_t> generation{0};
  };

  // Out of line, so that `slot` is small enough to be inlined.
  [[noreturn, gnu::noinline]] void refuse_device(std::int64_t number);
  Slot& slot(std::int64_t number);
  /// The device, with at least the programs of that generation. A task that may be waited
  /// for under the loader's lock names the one of its creation, and so never needs the loader.
  Target& loaded_target(std::int64_t number, std::uint64_t generation);
  Target& follow(Target& target) const {
    if (follows_) target.device().backend().make_current();
    return target;
  }
  bool choose_devices(bool even_without_images = false);
  std::vector<const Program*> programs();
  void warn_once(const std::string& text);

  FrontEnd& front_end_;
  HostHazards hazards_;
  ProgramMemory memory_;
  std::atomic<bool> used_{false};  // Relaxed: read at exit.

  // Held while threads end, so that a second caller waits for them too.
  std::mutex stopping_mutex_;

  std::mutex choice_mutex_;  // While it is held, no program is removed and nothing is loaded.
  // Its release store publishes slots_, complaint_ and follows_, for good.
  std::atomic<bool> chosen_{false};
  std::vector<Slot> slots_;
  std::string complaint_;
  bool follows_ = false;

  std::mutex mutex_;  // Guards all that follows; generation_ is also read without it.
  std::vector<std::unique_ptr<Program>> registered_;
  std::atomic<std::uint64_t> generation_{0};
  std::size_t removed_at_exit_ = 0;  // Such programs stay in registered_.
  bool unified_memory_required_ = false;
  std::set<std::string> warnings_;
};

}  // namespace sluice
