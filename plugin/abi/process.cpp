#include "abi/process.h"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "abi/fast_path.h"
#include "abi/runtime.h"
#include "backend/host/executing_device.h"
#include "support/fork.h"
#include "support/options.h"
#include "support/rank.h"
#include "support/thread.h"
#include "trace/trace.h"

namespace sluice::abi::process {
namespace {

std::atomic<bool> watching{false};  // Relaxed: watching twice does no harm.
std::atomic<bool> exiting{false};   // Relaxed: set and read by the thread that exits.

bool try_write(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  if (file << text << std::flush) return true;
  warn(concat("SLUICE_STATS_FILE: cannot write ", path.string(), ": ",
              std::generic_category().message(errno)));
  return false;
}

void print_stats() {
  if (in_forked_child()) return;
  or_fatal([] {
    Runtime& runtime = Runtime::get();
    if (!runtime.was_used() || !options().stats) return;
    const char* const prefix = rank::line_prefix();
    const std::string text = concat(prefix, "path: ", fast_path::describe(), '\n', prefix,
                                    "devices: ", runtime.describe_devices(), '\n', stats::report());
    if (!options().stats_file.empty() && try_write(rank::own_file(options().stats_file), text))
      return;
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
  });
}

// A destructor of the library, so that it follows the program's own.
__attribute__((destructor)) void write_last_words() {
  or_fatal(trace::finish);
  print_stats();
}

}  // namespace

void watch_fork_and_exit() {
  watching.store(true, std::memory_order_relaxed);
  watch_for_fork();
  // Registered this late, it runs before the destructors of most data that work may be using.
  std::atexit([] {
    exiting.store(true, std::memory_order_relaxed);
    if (may_wait_at_exit()) or_fatal([] { Runtime::get().rest_at_exit(); });
    trace::stop_polling();
  });
}

void watch_fork_and_exit_once() {
  if (!watching.load(std::memory_order_relaxed)) watch_fork_and_exit();
}

void require_usable() {
  if (in_forked_child()) {
    throw Error("a forked child cannot offload once its parent has; call exec first");
  }
}

bool is_exiting() { return exiting.load(std::memory_order_relaxed); }

bool may_wait_at_exit() {
  return !in_forked_child() && !is_failing() && !on_runtime_thread() &&
         !backend::host::ExecutingDevice::current();
}

}  // namespace sluice::abi::process
