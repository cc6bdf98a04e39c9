#include "support/options.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "support/error.h"

namespace sluice {
namespace {

constexpr std::size_t kMostQueues = 4096;
constexpr std::size_t kLargestInt = 0x7fffffff;
constexpr std::size_t kLargestSize = PTRDIFF_MAX;
constexpr std::string_view kOneDevice = "_DEV_";

std::size_t number(std::string_view value, std::size_t least, std::size_t most) {
  const bool hexadecimal = value.starts_with("0x");
  if (hexadecimal) value.remove_prefix(2);
  std::size_t parsed = 0;
  const auto [stop, status] =
      std::from_chars(value.begin(), value.end(), parsed, hexadecimal ? 16 : 10);
  if (status != std::errc{} || stop != value.end() || parsed < least || parsed > most) {
    throw Error("a whole number from ", least, " to ", most);
  }
  return parsed;
}

/// Zero stands for none, as it does in OpenMP's own settings.
std::optional<std::size_t> limit(std::string_view value) {
  const std::size_t parsed = number(value, 0, kLargestInt);
  return parsed == 0 ? std::nullopt : std::optional(parsed);
}

std::uint32_t bits(std::string_view value) {
  return value == "-1" ? UINT32_MAX : static_cast<std::uint32_t>(number(value, 0, UINT32_MAX));
}

/// `words` are in the order of the enumeration.
template <class Enum>
Enum choice(std::string_view value, std::initializer_list<std::string_view> words) {
  const auto* found = std::ranges::find(words, value);
  if (found != words.end()) return static_cast<Enum>(found - words.begin());
  std::string list;
  for (const std::string_view word : words) list += concat(list.empty() ? "" : ", ", word);
  throw Error("one of ", list);
}

bool flag(std::string_view value) {
  return choice<int>(value, {"0", "1", "off", "on", "no", "yes", "false", "true"}) % 2 == 1;
}

InjectedFault fault(std::string_view value) {
  const std::size_t colon = value.find(':');
  if (colon == std::string_view::npos) throw Error("CALL:NUMBER or CALL:NUMBER+");
  const bool lasting = value.ends_with('+');
  if (lasting) value.remove_suffix(1);
  return {.call = choice<InjectedFault::Call>(
              value.substr(0, colon),
              {"load", "function", "variable", "create_queue", "create_event", "create_graph",
               "create_handle", "allocate", "pin", "launch", "launch_graph", "copy", "fill", "call",
               "record", "wait", "query", "synchronize", "close_gate"}),
          .number = number(value.substr(colon + 1), 1, kLargestInt),
          .lasting = lasting};
}

constexpr auto kTable = std::to_array<OptionSpec>({
    {"SLUICE_BACKEND", "auto", "which devices to present: auto, cuda, hsa or host",
     [](std::string_view value, Options& to) {
       to.backend = choice<BackendChoice>(value, {"auto", "cuda", "hsa", "host"});
     }},
    {"SLUICE_BATCHING", "1", "0: do not merge small linear-algebra calls into batches",
     [](std::string_view value, Options& to) { to.batching = flag(value); }},
    {"SLUICE_CHECK_FILE", "none", "look for races, and list them here; `sluice check` sets it",
     [](std::string_view value, Options& to) { to.check_file = value; }, true},
    {"SLUICE_CHECK_RERUNS", "1", "0: `sluice check` runs no region twice to learn what it reads",
     [](std::string_view value, Options& to) { to.check_reruns = flag(value); }},
    {"SLUICE_COPY_THREADS", "up to 8", "threads that share the staging of large copies",
     [](std::string_view value, Options& to) { to.copy_threads = number(value, 0, 64); }},
    {"SLUICE_CURRENT_DEVICE", "keep", "follow: a construct leaves its GPU current on the thread",
     [](std::string_view value, Options& to) {
       to.current_device = choice<CurrentDevice>(value, {"keep", "follow"});
     }},
    {"SLUICE_DEVICE_BY_RANK", "0", "1: an MPI rank's default device is its local rank",
     [](std::string_view value, Options& to) { to.device_by_rank = flag(value); }},
    {"SLUICE_GATES", "auto",
     "whether interop nowait returns before a host task: auto, always, never",
     [](std::string_view value, Options& to) {
       to.gates = choice<Gates>(value, {"auto", "always", "never"});
     }},
    {"SLUICE_GEOMETRY", "auto", "llvm: choose teams and threads as LLVM's runtime does",
     [](std::string_view value, Options& to) {
       to.geometry = choice<GeometryRule>(value, {"auto", "llvm"});
     }},
    {"SLUICE_INJECT_FAULT", "none",
     "CALL:N makes that call of the back end fail; N+ all from then on",
     [](std::string_view value, Options& to) { to.fault = fault(value); }},
    {"SLUICE_MAX_PENDING", "4096",
     "unfinished work in a queue, or held tasks, before their creator waits",
     [](std::string_view value, Options& to) { to.max_pending = number(value, 1, kLargestInt); }},
    {"SLUICE_MAX_QUEUES", "per device", "queues that the streams of a device share",
     [](std::string_view value, Options& to) { to.max_queues = number(value, 1, kMostQueues); }},
    {"SLUICE_MEMORY_CACHE_MIB", "2048", "idle memory that a device keeps for reuse",
     [](std::string_view value, Options& to) {
       to.memory_cache_mib = number(value, 0, kLargestInt);
     }},
    {"SLUICE_MEMORY_LIMIT_MIB", "none", "most memory that Sluice takes on each device",
     [](std::string_view value, Options& to) { to.memory_limit_mib = limit(value); }},
    {"SLUICE_ON_ERROR", "exit", "abort: a fatal error raises SIGABRT in place of status 1",
     [](std::string_view value, Options& to) {
       to.on_error = choice<OnError>(value, {"exit", "abort"});
     }},
    {"SLUICE_ORDERING", "fast", "strict: enqueue a task only once its predecessors have finished",
     [](std::string_view value, Options& to) {
       to.ordering = choice<Ordering>(value, {"fast", "strict"});
     }},
    {"SLUICE_PEER_ACCESS", "1", "0: no device uses another's memory; copies go through the host",
     [](std::string_view value, Options& to) { to.peer_access = flag(value); }},
    {"SLUICE_REPLAY", "1", "0: do not submit repeating regions as graphs",
     [](std::string_view value, Options& to) { to.replay = flag(value); }},
    {"SLUICE_REPLAY_HOLD_US", "250", "how long repeating regions may wait for their graph to fill",
     [](std::string_view value, Options& to) {
       to.replay_hold_us = number(value, 1, kLargestInt);
     }},
    {"SLUICE_RUN_AHEAD", "auto",
     "whether blocking constructs may return early: auto, always, never",
     [](std::string_view value, Options& to) {
       to.run_ahead = choice<RunAhead>(value, {"auto", "always", "never"});
     }},
    {"SLUICE_SCHEDULER", "auto", "who schedules target tasks: auto, sluice or libomp",
     [](std::string_view value, Options& to) {
       to.scheduler = choice<SchedulerChoice>(value, {"auto", "sluice", "libomp"});
     }},
    {"SLUICE_SHUFFLE", "none", "a seed: the host device delays its operations at random",
     [](std::string_view value, Options& to) { to.shuffle_seed = number(value, 0, kLargestSize); }},
    {"SLUICE_SMALL_KERNELS", "1",
     "0: leave small linear-algebra problems to the vendor's libraries",
     [](std::string_view value, Options& to) { to.small_kernels = flag(value); }},
    {"SLUICE_SPLIT_GPU", "1", "present each GPU as so many devices, with a context each",
     [](std::string_view value, Options& to) { to.split_gpu = number(value, 1, 16); }},
    {"SLUICE_STATS", "0", "1: print counters on stderr at exit",
     [](std::string_view value, Options& to) { to.stats = flag(value); }},
    {"SLUICE_STATS_FILE", "none", "write the counters to this file, one for each MPI rank",
     [](std::string_view value, Options& to) { to.stats_file = value; }, true},
    {"SLUICE_SUBMIT_THREADS", "up to 4", "threads that call the GPU driver in a flood of regions",
     [](std::string_view value, Options& to) { to.submit_threads = number(value, 0, 64); }},
    {"SLUICE_SUMMARY", "0", "1: print where the time went, on stderr at exit",
     [](std::string_view value, Options& to) { to.summary = flag(value); }},
    {"SLUICE_SYNC", "0", "1: run one operation at a time, to find the one that fails",
     [](std::string_view value, Options& to) { to.sync = flag(value); }},
    {"SLUICE_TRACE", "none", "write a timeline to this file, one for each MPI rank",
     [](std::string_view value, Options& to) { to.trace_file = value; }, true},
    {"SLUICE_TRACE_TIMING", "auto", "events: a trace times kernels with events, and not with CUPTI",
     [](std::string_view value, Options& to) {
       to.trace_timing = choice<TraceTiming>(value, {"auto", "events"});
     }},
    {"SLUICE_UNIFIED_MEMORY", "check",
     "trust: launch regions even with host memory that the GPU cannot reach",
     [](std::string_view value, Options& to) {
       to.unified_memory = choice<UnifiedMemory>(value, {"check", "trust"});
     }},
    // libomp keeps this one for each task.
    {"OMP_DEFAULT_DEVICE", "0", "the device of constructs without a device clause",
     [](std::string_view value, Options& to) {
       to.default_device = number(value, 0, kLargestInt);
     }},
    {"OMP_NUM_TEAMS", "none", "most teams without num_teams; also with _DEV_n, _DEV or _ALL",
     nullptr, false, false, &Options::num_teams},
    {"OMP_TARGET_OFFLOAD", "default", "default, mandatory or disabled",
     [](std::string_view value, Options& to) {
       to.offload = choice<OffloadPolicy>(value, {"default", "mandatory", "disabled"});
     }},
    {"OMP_TEAMS_THREAD_LIMIT", "none", "most threads in a team; also with _DEV_n, _DEV or _ALL",
     nullptr, false, false, &Options::teams_thread_limit},
    {"LIBOMPTARGET_AMDGPU_HSA_QUEUE_BUSY_TRACKING", "1", "0: streams take the HSA queues in turn",
     [](std::string_view value, Options& to) { to.hsa_busy_tracking = flag(value); }},
    {"LIBOMPTARGET_AMDGPU_HSA_QUEUE_SIZE", "512", "packets in each HSA queue",
     [](std::string_view value, Options& to) {
       to.hsa_queue_size = static_cast<std::uint32_t>(number(value, 1, 1U << 30U));
     }},
    {"LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", "4", "HSA queues that the streams of an AMD GPU share",
     [](std::string_view value, Options& to) { to.hsa_queues = number(value, 1, kMostQueues); }},
    {"LIBOMPTARGET_HEAP_SIZE", "the driver's", "bytes for malloc in GPU kernels",
     [](std::string_view value, Options& to) { to.heap_bytes = number(value, 0, kLargestSize); }},
    {"LIBOMPTARGET_INFO", "0", "bits that select what to print as it happens; -1 for all",
     [](std::string_view value, Options& to) { to.info = bits(value); }},
    {"LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "8192",
     "0: allocate every block by itself, at its exact size, and reuse none",
     [](std::string_view value, Options& to) {
       to.memory_threshold = number(value, 0, kLargestSize);
     },
     false, true},
    {"LIBOMPTARGET_NUM_INITIAL_STREAMS", "0", "streams and queues made at a device's first use",
     [](std::string_view value, Options& to) {
       to.initial_streams = number(value, 0, kMostQueues);
     }},
    {"LIBOMPTARGET_SHARED_MEMORY_SIZE", "0", "least bytes of dynamic shared memory for each team",
     [](std::string_view value, Options& to) {
       to.shared_memory_bytes = static_cast<std::uint32_t>(number(value, 0, kLargestInt));
     }},
    {"LIBOMPTARGET_STACK_SIZE", "the driver's", "bytes of stack for each GPU thread",
     [](std::string_view value, Options& to) { to.stack_bytes = number(value, 0, kLargestSize); }},
    {"LIBOMPTARGET_TREAT_ATTACH_AUTO_AS_ALWAYS", "0",
     "1: clang 22's maps attach pointers even where nothing is newly mapped",
     [](std::string_view value, Options& to) { to.always_attach = flag(value); }},
});

std::string normalized(std::string_view value, bool keeps_case = false) {
  constexpr std::string_view kSpaces = " \t\r\n";
  const std::size_t first = value.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return {};
  std::string text(value.substr(first, value.find_last_not_of(kSpaces) - first + 1));
  if (keeps_case) return text;
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

/// How many letters have to be added, removed or changed.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

bool has_name(const OptionSpec& spec, std::string_view name) {
  if (spec.device_limit == nullptr || !name.starts_with(spec.name)) return name == spec.name;
  const std::string_view suffix = name.substr(std::string_view(spec.name).size());
  return suffix.empty() || suffix == "_ALL" || suffix == "_DEV" ||
         (suffix.starts_with(kOneDevice) && suffix.size() > kOneDevice.size() &&
          suffix.find_first_not_of("0123456789", kOneDevice.size()) == std::string_view::npos);
}

void store(const OptionSpec& spec, std::string_view name, std::string_view value, Options& to) {
  if (spec.device_limit == nullptr) return spec.parse(value, to);
  DeviceLimit& stored = to.*spec.device_limit;
  const std::string_view suffix = name.substr(std::string_view(spec.name).size());
  if (suffix.starts_with(kOneDevice)) {
    stored.set(number(suffix.substr(kOneDevice.size()), 0, kLargestInt), limit(value));
  } else {
    stored.set(choice<DeviceLimit::Suffix>(suffix, {"", "_ALL", "_DEV"}), limit(value));
  }
}

void warn_of_unknown(std::string_view name) {
  constexpr std::size_t kMostSlips = 4;
  const auto distance = [typed = normalized(name)](const OptionSpec& spec) {
    return edit_distance(typed, normalized(spec.name));
  };
  const OptionSpec& nearest = *std::ranges::min_element(kTable, {}, distance);
  warn(concat(name, " is not an option and is ignored; ",
              distance(nearest) <= kMostSlips ? concat("did you mean ", nearest.name, '?')
                                              : "`sluice info` lists the options"));
}

}  // namespace

std::span<const OptionSpec> option_table() { return kTable; }

Options parse_options(const char* const* environment) {
  Options parsed;
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    const std::string_view variable = *environment;
    const std::size_t equals = variable.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view name = variable.substr(0, equals);
    const auto* spec =
        std::ranges::find_if(kTable, [&](const OptionSpec& each) { return has_name(each, name); });
    if (spec == kTable.end()) {
      if (name.starts_with("SLUICE_")) warn_of_unknown(name);
      continue;
    }
    const std::string value = normalized(variable.substr(equals + 1), spec->keeps_case);
    try {
      if (!value.empty()) store(*spec, name, value, parsed);
    } catch (const Error& expected) {
      const std::string complaint = concat(variable, " is not valid: expected ", expected.what());
      // A name with a suffix may be meant for another runtime, so its value never stops a program.
      if (!spec->is_lenient && name == spec->name) throw Error(complaint);
      warn(complaint + "; it is ignored");
    }
  }
  parsed.stats |= !parsed.stats_file.empty();
  parsed.sync |= !parsed.check_file.empty();
  return parsed;
}

detail::ProcessOptions::ProcessOptions() : Options(parse_options(environ)) {}

OnError on_error() noexcept {
  constexpr const char* kName = "SLUICE_ON_ERROR";
  Options alone;
  try {
    if (const char* const value = std::getenv(kName))
      std::ranges::find(kTable, std::string_view(kName), &OptionSpec::name)
          ->parse(normalized(value), alone);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `options` reports it.
  }
  return alone.on_error;
}

}  // namespace sluice
