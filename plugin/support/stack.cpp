#include "support/stack.h"

#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <span>
#include <sstream>
#include <thread>

#include "support/error.h"
#include "support/thread_list.h"

namespace sluice::stack {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;
constexpr std::size_t kRuntimeBytes = kMiB;
constexpr std::size_t kLeastProgramBytes = 8 * kMiB;
constexpr std::size_t kUnlimitedBytes = 1024 * kMiB;

std::optional<std::size_t> limit_of(int resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

/// What `ulimit -v` and `ulimit -d` leave. Both count the stacks of threads.
std::optional<std::size_t> room_left() {
  const auto all_limit = limit_of(RLIMIT_AS);
  const auto data_limit = limit_of(RLIMIT_DATA);
  if (!all_limit && !data_limit) return std::nullopt;
  std::size_t all = 0;
  std::size_t data = 0;
  std::size_t other = 0;
  std::ifstream("/proc/thread-self/statm") >> all >> other >> other >> other >> other >> data;
  const auto left = [](std::optional<std::size_t> limit, std::size_t pages) {
    const std::size_t used = pages * static_cast<std::size_t>(getpagesize());
    return limit ? *limit - std::min(*limit, used) : SIZE_MAX;
  };
  return std::min(left(all_limit, all), left(data_limit, data));
}

/// Reads "512", "16M" or "2 gb". Zero if it is unset or not valid, of which libomp complains.
std::size_t size_in(const char* variable, char default_unit) {
  const char* const value = std::getenv(variable);
  std::string text = value != nullptr ? value : "";
  for (char& letter : text) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  std::istringstream words(text);
  std::int64_t number = 0;
  if (!(words >> number) || number < 0) return 0;
  std::string unit(1, default_unit);
  std::string rest;
  words >> unit >> rest;
  if (unit.size() == 2 && unit[1] == 'B') unit.pop_back();
  const std::size_t power = std::string_view("BKMGT").find(unit);
  if (unit.size() != 1 || power == std::string_view::npos || !rest.empty()) return 0;
  const auto count = static_cast<std::size_t>(number);
  return count <= SIZE_MAX >> (10 * power) ? count << (10 * power) : 0;
}

/// A new thread's stack: as `ulimit -s` says, but only 2 MiB if that is unlimited.
std::size_t default_bytes() {
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

/// What stands for an unlimited stack. It is modest where untouched pages count against a limit.
std::size_t unlimited_bytes() {
  constexpr int kNeverOvercommits = 2;
  constexpr std::size_t kModestBytes = 64 * kMiB;
  int policy = 0;
  std::ifstream("/proc/sys/vm/overcommit_memory") >> policy;
  return std::min(policy == kNeverOvercommits ? kModestBytes : kUnlimitedBytes,
                  room_left().value_or(SIZE_MAX) / 64);
}

bool can_be_had(std::size_t bytes) {
  if (bytes > room_left().value_or(SIZE_MAX) / 2) return false;
  void* const trial =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

std::size_t choose_program_bytes() {
  const std::size_t asked = std::max({size_in("OMP_STACKSIZE", 'K'), size_in("GOMP_STACKSIZE", 'K'),
                                      size_in("KMP_STACKSIZE", 'B')});
  std::size_t bytes = std::max(asked, default_bytes());
  if (!limit_of(RLIMIT_STACK)) bytes = std::max(bytes, unlimited_bytes());
  while (bytes > kLeastProgramBytes && !can_be_had(bytes)) bytes /= 2;
  bytes = std::max(bytes, kLeastProgramBytes);
  if (bytes < asked) {
    warn(concat("there is no room for stacks of ", asked / kMiB, " MiB; Sluice's threads get ",
                bytes / kMiB, " MiB"));
  }
  return bytes;
}

std::size_t program_bytes() {
  static const std::size_t kBytes = choose_program_bytes();
  return kBytes;
}

std::size_t count_thread_local_bytes() noexcept {
  std::size_t bytes = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* sum) {
        for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (segment.p_type == PT_TLS) *static_cast<std::size_t*>(sum) += segment.p_memsz;
        }
        return 0;
      },
      &bytes);
  return bytes;
}

// glibc takes these out of each stack. Modules that are loaded later keep theirs on the heap.
const std::size_t kThreadLocalBytes = count_thread_local_bytes();

}  // namespace

std::size_t bytes_for(Use use) {
  return (use == Use::program ? program_bytes() : kRuntimeBytes) + kThreadLocalBytes;
}

std::size_t affordable(Use use, std::size_t taken) {
  const std::optional<std::size_t> room = room_left();
  if (!room) return SIZE_MAX;
  const std::size_t share = (*room + taken) / 4;
  return (share - std::min(share, taken)) / bytes_for(use);
}

void limit_malloc_arenas() {
  constexpr std::size_t kArenaBytes = 64 * kMiB;
  constexpr std::size_t kDefaultPerCpu = 8;
  const std::optional<std::size_t> limit = limit_of(RLIMIT_AS);
  if (!limit || std::getenv("MALLOC_ARENA_MAX") != nullptr) return;
  const std::size_t arenas = 1 + (*limit / 8 / kArenaBytes);  // The first one reserves nothing.
  if (arenas < kDefaultPerCpu * std::thread::hardware_concurrency())
    mallopt(M_ARENA_MAX, static_cast<int>(arenas));
}

Extent of_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return {.lowest = address_of(lowest), .bytes = bytes};
}

bool main_has_enough() {
  constexpr std::size_t kSlackBytes = std::size_t{256} << 10;
  static thread_local const Extent own =
      thread_list::own_id() == getpid() ? of_this_thread() : Extent{};
  const std::size_t left = address_of(__builtin_frame_address(0)) - own.lowest;
  return left < own.bytes && left + kSlackBytes >= program_bytes();
}

}  // namespace sluice::stack
