#include "support/options.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <string>

#include "support/error.h"

namespace sluice {
namespace {

std::size_t number(std::string_view value, std::size_t least, std::size_t most) {
  std::size_t parsed = 0;
  const auto [stop, status] = std::from_chars(value.begin(), value.end(), parsed);
  if (status != std::errc{} || stop != value.end() || parsed < least || parsed > most) {
    throw Error("a whole number from ", least, " to ", most);
  }
  return parsed;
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

constexpr std::size_t kMostQueues = 4096;
constexpr std::size_t kLargestInt = 0x7fffffff;

constexpr auto kTable = std::to_array<OptionSpec>({
    {"SLUICE_BACKEND", "auto", "which devices to present: auto, cuda or host",
     [](std::string_view value, Options& to) {
       to.backend = choice<BackendChoice>(value, {"auto", "cuda", "host"});
     }},
    {"SLUICE_GATES", "auto",
     "whether interop nowait returns before a host task: auto, always, never",
     [](std::string_view value, Options& to) {
       to.gates = choice<Gates>(value, {"auto", "always", "never"});
     }},
    {"SLUICE_MAX_QUEUES", "per device", "queues that the streams of a device share",
     [](std::string_view value, Options& to) { to.max_queues = number(value, 1, kMostQueues); }},
    {"SLUICE_MEMORY_CACHE_MIB", "2048", "freed large blocks that a device keeps for reuse",
     [](std::string_view value, Options& to) {
       to.memory_cache_mib = number(value, 0, kLargestInt);
     }},
    {"SLUICE_ORDERING", "fast", "strict: enqueue a task only once its predecessors have finished",
     [](std::string_view value, Options& to) {
       to.ordering = choice<Ordering>(value, {"fast", "strict"});
     }},
    {"SLUICE_SCHEDULER", "auto", "who schedules target tasks: auto, sluice or libomp",
     [](std::string_view value, Options& to) {
       to.scheduler = choice<SchedulerChoice>(value, {"auto", "sluice", "libomp"});
     }},
    {"SLUICE_STATS", "0", "1: print counters on stderr at exit",
     [](std::string_view value, Options& to) { to.stats = flag(value); }},
    {"SLUICE_SUBMIT_THREADS", "up to 4", "threads that call the GPU driver in a flood of regions",
     [](std::string_view value, Options& to) { to.submit_threads = number(value, 0, 64); }},
    {"OMP_NUM_TEAMS", "none", "most teams in a GPU kernel without num_teams",
     [](std::string_view value, Options& to) { to.num_teams = number(value, 1, kLargestInt); }},
    {"OMP_TARGET_OFFLOAD", "default", "default, mandatory or disabled",
     [](std::string_view value, Options& to) {
       to.offload = choice<OffloadPolicy>(value, {"default", "mandatory", "disabled"});
     }},
    {"OMP_TEAMS_THREAD_LIMIT", "none", "most threads in a team of a GPU kernel",
     [](std::string_view value, Options& to) {
       to.teams_thread_limit = number(value, 1, kLargestInt);
     }},
});

std::string normalized(std::string_view value) {
  constexpr std::string_view kSpaces = " \t\r\n";
  const std::size_t first = value.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return {};
  std::string text(value.substr(first, value.find_last_not_of(kSpaces) - first + 1));
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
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
    const auto* spec = std::ranges::find(kTable, name, &OptionSpec::name);
    if (spec == kTable.end()) {
      if (name.starts_with("SLUICE_")) {
        warn(concat(name, " is not an option and is ignored; `sluice info` lists the options"));
      }
      continue;
    }
    const std::string value = normalized(variable.substr(equals + 1));
    try {
      if (!value.empty()) spec->parse(value, parsed);
    } catch (const Error& expected) {
      throw Error(variable, " is not valid: expected ", expected.what());
    }
  }
  return parsed;
}

const Options& options() {
  static const Options parsed = parse_options(environ);
  return parsed;
}

}  // namespace sluice
