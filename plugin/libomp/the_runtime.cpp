#include "libomp/the_runtime.h"

#include <cstdlib>

#include "backend/host/immediate.h"
#include "libomp/fast_path.h"
#include "libomp/host_kernel.h"
#include "libomp/libomp.h"
#include "libomp/thread_settings.h"
#include "runtime/process.h"
#include "support/fork.h"
#include "trace/ompt.h"
#include "trace/trace.h"

namespace sluice {
namespace {

std::atomic<bool> is_watching{false};  // Relaxed: watching twice does no harm.

struct RuntimeOnLibomp final : FrontEnd {
  int default_device() override { return libomp().get_default_device(); }
  void set_initial_default_device(int device) override {
    thread_settings::set_initial_default_device(device);
  }
  void devices_chosen() override {
    fast_path::tell_trace();
    backend::host::set_kernel_runner(host_kernel::run);
    watch_fork_and_exit();
    explain_device_failures_with([] { return the_runtime().describe_regions_in_flight(); });
  }
  void connect_tool(int device_count) override {
    const auto introduce_thread = [] { libomp().global_thread_num(&kNoLocation); };
    if (may_have_tool()) ompt::connect(libomp().connect_to_tool, introduce_thread, device_count);
  }
  void wait_for_main_thread() override { host_kernel::wait_for_main_thread(); }

  Runtime runtime{*this};
};

}  // namespace

Runtime& the_runtime() { return immortal<RuntimeOnLibomp>().runtime; }

void watch_fork_and_exit() {
  is_watching.store(true, std::memory_order_relaxed);
  watch_for_fork();
  // Registered this late, it runs before the destructors of most data that work may be using.
  std::atexit([] {
    process::note_exit();
    if (process::may_wait_at_exit()) or_fatal([] { the_runtime().stop_threads_at_exit(); });
    trace::stop_polling();
  });
}

void watch_fork_and_exit_once() {
  if (!is_watching.load(std::memory_order_relaxed)) watch_fork_and_exit();
}

}  // namespace sluice
