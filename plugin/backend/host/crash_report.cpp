#include "backend/host/crash_report.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <string_view>
#include <utility>

#include "backend/host/executing_device.h"
#include "support/error.h"
#include "support/processor.h"
#include "support/stack.h"
#include "support/thread.h"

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

// Ample, since handlers that the program installs later may run on it too.
constexpr std::size_t kSignalStackBytes = std::size_t{256} << 10;

thread_local constinit stack::Extent own_stack;

// A large frame steps over the guard page, so this goes by the stack pointer: between that and the
// top of the stack, only an overflow can fault.
bool is_stack_overflow(const siginfo_t& fault, const ucontext_t& context) {
  constexpr std::size_t kRedZoneBytes = 512;  // As far as one instruction of aarch64 pushes.
  if (fault.si_signo != SIGSEGV || fault.si_code <= 0) return false;
  const Address pointer = processor::stack_pointer(context);
  const Address touched = address_of(fault.si_addr);
  return pointer <= touched + kRedZoneBytes && touched < own_stack.lowest + own_stack.bytes;
}

// The heap may be what the kernel has damaged, so this allocates nothing.
void print(const KernelContext& kernel, int signal, bool overflowed) {
  std::array<char, 1024> line{};
  char* end = line.data();
  const auto append = [&](std::string_view text) {
    end = std::copy_n(text.begin(), std::min(text.size(), line.size() / 2), end);
  };
  append("sluice: error: device ");
  end = std::to_chars(end, line.end(), kernel.device).ptr;
  append(": ");
  append(kernel.region);
  append(" ended in ");
  if (overflowed) {
    append("a stack overflow (SIGSEGV); set OMP_STACKSIZE to more than the ");
    end = std::to_chars(end, line.end(), own_stack.bytes >> 10).ptr;
    append("K that its thread has");
  } else {
    append(std::ranges::find(kCrashes, signal, &Crash::signal)->meaning);
  }
  append("\n");
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, line.data(), static_cast<std::size_t>(end - line.data()));
}

void on_crash(int signal, siginfo_t* fault, void* context) {
  static std::atomic_flag reporting;  // Relaxed: it only elects the thread that reports.
  const bool is_explained = signal == SIGABRT && is_failing();
  if (const auto kernel = ExecutingDevice::current(); kernel && !is_explained) {
    // The others wait, lest they end the process before the message is out.
    while (reporting.test_and_set(std::memory_order_relaxed)) pause();
    print(*kernel, signal, is_stack_overflow(*fault, *static_cast<ucontext_t*>(context)));
  }
  prepare_for_death();
  // Delivered on return, so that a core dump shows where the fault happened.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void free_signal_stack(void* memory) {
  if (stack_t current{}; sigaltstack(nullptr, &current) == 0 && current.ss_sp == memory) {
    current.ss_flags = SS_DISABLE;
    if (sigaltstack(&current, nullptr) != 0) return;
  }
  munmap(memory, kSignalStackBytes);
}

}  // namespace

void prepare_for_stack_overflow() {
  static thread_local bool is_prepared = false;
  if (std::exchange(is_prepared, true)) return;
  struct sigaction action{};
  if (sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_sigaction != on_crash) return;
  own_stack = stack::of_this_thread();
  stack_t spare{};
  if (sigaltstack(nullptr, &spare) != 0 || spare.ss_flags != SS_DISABLE) return;
  void* const memory = mmap(nullptr, kSignalStackBytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return;
  at_thread_end<free_signal_stack>(memory);
  spare = {.ss_sp = memory, .ss_flags = 0, .ss_size = kSignalStackBytes};
  sigaltstack(&spare, nullptr);
}

void report_kernel_crashes() {
  for (const Crash& crash : kCrashes) {
    struct sigaction action{};
    if (sigaction(crash.signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_ONSTACK | SA_SIGINFO;
    sigaction(crash.signal, &action, nullptr);
  }
}

}  // namespace sluice::backend::host
