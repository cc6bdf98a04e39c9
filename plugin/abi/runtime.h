#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "abi/descriptor.h"
#include "mapping/target.h"

namespace sluice::abi {

/// The registered programs and the devices. The devices are chosen at their first use, by the
/// images registered until then. Thread safe.
class Runtime : Immovable {
 public:
  static Runtime& get() { return immortal<Runtime>(); }

  void add_program(const Descriptor& descriptor);
  /// Blocks until all work in flight has finished.
  void remove_program(const Descriptor& descriptor);

  /// This is also the host's device number.
  int device_count();
  [[nodiscard]] bool is_host(std::int64_t number);
  [[nodiscard]] bool is_device(std::int64_t number);
  /// Whether a construct with this number runs on the host.
  [[nodiscard]] bool means_host(std::int64_t number) {
    return device_count() == 0 || is_host(number);
  }

  /// That device, with every program loaded. Throws if there is no such device.
  Target& target(std::int64_t number);

  /// Where a construct runs; null for the host. `requested` is -1 if it has no device clause.
  /// Throws if that is the host although offload is mandatory.
  Target* target_for_construct(std::int64_t requested, int default_device);

  /// Says, once for each reason, that work stays on the host. Throws if offload is mandatory.
  void fall_back(const std::string& reason);

  /// Blocks until the work that is enqueued or held has finished.
  void drain();

  [[nodiscard]] bool was_used() const { return used_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::string describe_devices() const;

 private:
  struct Slot {
    std::unique_ptr<Target> target;
    // Release and acquire publish the programs loaded up to that generation.
    std::atomic<std::uint64_t> generation{0};
  };
  struct Registered {
    const Descriptor* descriptor;
    std::unique_ptr<Program> program;
  };

  bool choose_devices();
  std::vector<const Program*> programs();
  void warn_once(const std::string& text);

  HostHazards hazards_;
  std::atomic<bool> used_{false};  // Relaxed: read at exit.

  std::mutex choice_mutex_;
  std::atomic<bool> chosen_{false};  // Its release store publishes the next two, for good.
  std::vector<Slot> slots_;
  std::string complaint_;

  std::mutex mutex_;  // Guards all that follows; generation_ is also read without it.
  std::vector<Registered> registered_;
  std::atomic<std::uint64_t> generation_{0};
  std::set<std::string> warnings_;
};

}  // namespace sluice::abi
