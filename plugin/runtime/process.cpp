#include "runtime/process.h"

#include <atomic>

#include "backend/host/executing_device.h"
#include "support/error.h"
#include "support/fork.h"
#include "support/thread.h"

namespace sluice::process {
namespace {

std::atomic<bool> exiting{false};  // Relaxed: set and read by the thread that exits.

}  // namespace

void note_exit() { exiting.store(true, std::memory_order_relaxed); }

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

}  // namespace sluice::process
