#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/lifetime.h"

namespace sluice {

enum class BackendChoice { automatic, cuda, hsa, host };
enum class CurrentDevice { keep, follow };
enum class Gates { automatic, always, never };
enum class GeometryRule { automatic, llvm };
enum class OffloadPolicy { by_default, mandatory, disabled };
enum class OnError { exit, abort };
enum class Ordering { fast, strict };
enum class RunAhead { automatic, always, never };
enum class SchedulerChoice { automatic, sluice, libomp };
enum class TraceTiming { automatic, events };
enum class UnifiedMemory { check, trust };

/// A call of the back end that is made to fail.
struct InjectedFault {
  enum class Call {
    load,
    function,
    variable,
    create_queue,
    create_event,
    create_graph,
    create_handle,
    allocate,
    pin,
    launch,
    launch_graph,
    copy,
    fill,
    call,
    record,
    wait,
    query,
    synchronize,
    close_gate,
  };

  Call call = Call::load;
  std::size_t number = 1;  // Among the calls of that kind, on all devices.
  bool lasting = false;    // The later ones fail too.
};

/// An OpenMP limit that each device can have a value of its own for.
class DeviceLimit {
 public:
  /// The suffixes of its variables, from the weakest. `_DEV_n` is stronger than them all.
  enum class Suffix { none, all, dev };

  void set(Suffix suffix, std::optional<std::size_t> value) {
    if (suffix < suffix_) return;
    suffix_ = suffix;
    general_ = value;
  }
  void set(std::size_t device, std::optional<std::size_t> value) { by_device_[device] = value; }

  /// Empty for none.
  [[nodiscard]] std::optional<std::size_t> on(int device) const {
    const auto found = by_device_.find(static_cast<std::size_t>(device));
    return found != by_device_.end() ? found->second : general_;
  }
  [[nodiscard]] bool has_suffix() const { return suffix_ != Suffix::none || !by_device_.empty(); }

 private:
  Suffix suffix_ = Suffix::none;
  std::optional<std::size_t> general_;
  std::map<std::size_t, std::optional<std::size_t>> by_device_;
};

struct Options {  // NOLINT(clang-analyzer-optin.performance.Padding): there is only one.
  BackendChoice backend = BackendChoice::automatic;
  bool batching = true;
  bool small_kernels = true;
  std::string check_file;
  bool check_reruns = true;
  std::optional<std::size_t> copy_threads;  // Unset: by the number of CPUs.
  CurrentDevice current_device = CurrentDevice::keep;
  bool device_by_rank = false;
  Gates gates = Gates::automatic;
  GeometryRule geometry = GeometryRule::automatic;
  std::optional<InjectedFault> fault;
  std::size_t max_pending = 4096;
  std::optional<std::size_t> max_queues;  // Unset: the back end's own limit.
  std::size_t memory_cache_mib = 2048;
  std::optional<std::size_t> memory_limit_mib;
  OnError on_error = OnError::exit;
  Ordering ordering = Ordering::fast;
  bool peer_access = true;
  bool replay = true;
  std::size_t replay_hold_us = 250;
  RunAhead run_ahead = RunAhead::automatic;
  SchedulerChoice scheduler = SchedulerChoice::automatic;
  std::optional<std::size_t> shuffle_seed;
  std::size_t split_gpu = 1;
  bool stats = false;
  std::string stats_file;
  std::optional<std::size_t> submit_threads;  // Unset: by the number of CPUs.
  bool summary = false;
  bool sync = false;
  std::string trace_file;
  TraceTiming trace_timing = TraceTiming::automatic;
  UnifiedMemory unified_memory = UnifiedMemory::check;

  std::optional<std::size_t> default_device;
  OffloadPolicy offload = OffloadPolicy::by_default;
  DeviceLimit num_teams;
  DeviceLimit teams_thread_limit;

  std::size_t hsa_queues = 4;
  std::uint32_t hsa_queue_size = 512;
  bool hsa_busy_tracking = true;
  std::optional<std::size_t> heap_bytes;  // If this or stack_bytes is unset, the driver chooses.
  std::optional<std::size_t> stack_bytes;
  std::uint32_t info = 0;  // Bits of info::Topic.
  std::size_t memory_threshold = 8192;
  std::size_t initial_streams = 0;
  std::uint32_t shared_memory_bytes = 0;
  bool always_attach = false;

  [[nodiscard]] bool traces() const { return summary || !trace_file.empty(); }
};

/// One environment variable.
struct OptionSpec {
  const char* name;
  std::string_view default_text;
  std::string_view meaning;
  /// Stores a trimmed, lower-case value, or throws what was expected instead.
  void (*parse)(std::string_view value, Options& options);
  bool keeps_case = false;
  /// Whether a value that cannot be used only gets a warning, as it does from LLVM's runtime.
  bool is_lenient = false;
  /// In place of `parse`, for a variable whose name may have a suffix that selects devices.
  DeviceLimit Options::* device_limit = nullptr;
};

std::span<const OptionSpec> option_table();

/// Reads a null-terminated list of NAME=VALUE strings. Throws on a value that cannot be used.
Options parse_options(const char* const* environment);

namespace detail {
struct ProcessOptions : Options {
  ProcessOptions();
};
}  // namespace detail

/// The options of this process, read at the first call. Every construct asks several times.
inline const Options& options() { return immortal<detail::ProcessOptions>(); }

/// `options().on_error`, also when another option is the error.
OnError on_error() noexcept;

}  // namespace sluice
