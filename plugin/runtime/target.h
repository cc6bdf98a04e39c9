#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <unordered_map>

#include "device/device.h"
#include "mapping/data_environment.h"
#include "runtime/loaded_program.h"
#include "support/lookup_cache.h"

namespace sluice {

/// A device as OpenMP sees it: with programs loaded and data mapped. Thread safe.
class Target : Immovable {
 public:
  Target(std::unique_ptr<backend::Backend> backend, int number, int device_count,
         HostHazards& hazards, void (*wait_for_held_tasks)());

  Device& device() { return device_; }
  DataEnvironment& data() { return data_; }

  /// Loads those of the programs that are new to it. One that cannot be loaded is remembered with
  /// the reason, which matters only if one of its regions is launched.
  /// `programs` is asked when no `unload` can come between its answer and the loading.
  void load(const std::function<std::vector<const Program*>()>& programs);
  // For these two, none of the program's work may be in flight.
  void run_destructors(const Program& program);
  void unload(const Program& program);
  /// Tells an OMPT tool that the device and its programs are gone, if it was told of them.
  void finalize_for_tool();

  /// Null if the region's program could not be loaded. A region in an inline function has one id,
  /// but a kernel in each module that uses it. This prefers that of the module in which `caller`
  /// lies, since any other may be about to close.
  [[nodiscard]] const Kernel* find_kernel(const void* region, const void* caller);
  [[nodiscard]] Error why_missing(const void* region);

 private:
  struct Load {
    std::unique_ptr<LoadedProgram> loaded;
    std::optional<Error> failure;
    bool is_known_to_tool = false;
  };

  struct OwnedKernel {
    const Program* owner;
    const Kernel* kernel;
  };

  void tell_tool_of(const Program& program, Load& load);

  Device device_;
  DataEnvironment data_;
  const int device_count_;

  std::mutex load_mutex_;
  std::map<const Program*, Load> loads_;  // Guarded by load_mutex_.
  bool streams_reserved_ = false;         // Guarded by load_mutex_.
  bool is_known_to_tool_ = false;         // Guarded by load_mutex_.
  std::shared_mutex kernels_mutex_;
  std::unordered_multimap<const void*, OwnedKernel> kernels_;  // Guarded by kernels_mutex_.
  LookupCache<const Kernel*> kernel_cache_;
};

}  // namespace sluice
