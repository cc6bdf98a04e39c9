#include "backend/host/crash_report.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <string_view>

#include "backend/host/executing_device.h"
#include "support/error.h"

namespace sluice::backend::host {
namespace {

struct Crash {
  int signal;
  std::string_view meaning;
};

constexpr auto kCrashes = std::to_array<Crash>({
    {SIGABRT, "an abort (SIGABRT)"},
    {SIGBUS, "a bad memory access (SIGBUS)"},
    {SIGFPE, "an arithmetic fault (SIGFPE)"},
    {SIGILL, "a trap (SIGILL)"},
    {SIGSEGV, "a bad memory access (SIGSEGV)"},
    {SIGTRAP, "a trap (SIGTRAP)"},
});

// The heap may be what the kernel has damaged, so this allocates nothing.
void print(const KernelPlace& place, std::string_view meaning) {
  std::array<char, 1024> line{};
  char* end = line.data();
  const auto append = [&](std::string_view text) {
    end = std::copy_n(text.begin(), std::min(text.size(), line.size() / 2), end);
  };
  append("sluice: error: device ");
  end = std::to_chars(end, line.end(), place.device).ptr;
  for (const auto text :
       std::to_array<std::string_view>({": ", place.region, " ended in ", meaning, "\n"})) {
    append(text);
  }
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, line.data(), static_cast<std::size_t>(end - line.data()));
}

void on_crash(int signal) {
  static std::atomic_flag reporting;  // Relaxed: it only elects the thread that reports.
  if (const auto place = ExecutingDevice::current()) {
    // The others wait, lest they end the process before the message is out.
    while (reporting.test_and_set(std::memory_order_relaxed)) pause();
    print(*place, std::ranges::find(kCrashes, signal, &Crash::signal)->meaning);
  }
  prepare_for_death();
  // Delivered on return, so that a core dump shows the place of the fault.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void report_kernel_crashes() {
  for (const Crash& crash : kCrashes) {
    struct sigaction action{};
    if (sigaction(crash.signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_crash;
    action.sa_flags = SA_ONSTACK;
    sigaction(crash.signal, &action, nullptr);
  }
}

}  // namespace sluice::backend::host
