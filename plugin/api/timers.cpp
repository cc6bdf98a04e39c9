// The timers of include/sluice/events.h.
#include "api/public_call.h"
#include "libomp/the_runtime.h"
#include "runtime/process.h"
#include "support/handle_table.h"
#include "support/thread.h"
#include "tasks/device_task.h"
#include "trace/scopes.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

struct Meter {
  Device* device;
  std::shared_ptr<BusyMeter> busy;
};

auto& timers() { return immortal<HandleTable<const std::vector<Meter>, 0x51c3'0000'0000>>(); }

}  // namespace

sluice_status sluice_timer_start(sluice_timer* timer) {
  return public_call(__func__, [&] {
    require_argument(timer != nullptr, "timer is null");
    process::require_usable();
    the_runtime().device_count_for_api();
    const auto meters = std::make_shared<std::vector<Meter>>();
    the_runtime().for_each_target([&](Target& target) {
      meters->push_back({&target.device(), target.device().activity().start_meter()});
    });
    *timer = static_cast<sluice_timer>(timers().add(meters));
  });
}

sluice_status sluice_timer_stop(sluice_timer timer, double* seconds, int count) {
  return public_call(__func__, [&] {
    process::require_usable();
    const auto meters = timers().require(timer, "timer");
    const int devices = the_runtime().device_count();
    if (count < devices)
      throw Error(Error::Cause::bad_argument, "count is ", count, ", but there are ", devices,
                  " devices");
    require_argument(seconds != nullptr || devices == 0, "seconds is null");
    require_argument(!on_runtime_thread(), "a function on a queue cannot wait for itself");
    require_argument(timers().remove(timer) != nullptr, "another thread has stopped the timer");
    std::fill_n(seconds, devices, 0.0);
    const trace::Wait traced({"queue"});
    or_fatal([&] {
      DeviceTask::wait_for_held_tasks_if_safe();
      for (const auto& [device, busy] : *meters)
        seconds[device->number()] = device->activity().stop_meter(busy);
    });
  });
}
