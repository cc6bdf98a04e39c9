#include "runtime/runtime.h"

#include <algorithm>

#include "backend/fault_injection.h"
#include "check/check.h"
#include "runtime/loader_lock.h"
#include "runtime/process.h"
#include "runtime/selection.h"
#include "support/fork.h"
#include "support/last_thread.h"
#include "support/options.h"
#include "support/rank.h"
#include "tasks/device_task.h"
#include "trace/nvtx.h"
#include "trace/ompt.h"
#include "trace/scopes.h"
#include "trace/source.h"
#include "trace/trace.h"

namespace sluice {
namespace {

constexpr std::int64_t kInitialDevice = -1;  // omp_initial_device

bool offload_is_mandatory() { return options().offload == OffloadPolicy::mandatory; }

std::size_t device_of_rank(std::size_t device_count) {
  if (!options().device_by_rank || device_count == 0) return 0;
  const std::optional<std::size_t> local = rank::local();
  static std::atomic_flag has_warned;  // Relaxed: it only elects the thread that does.
  if (!local && !has_warned.test_and_set(std::memory_order_relaxed)) {
    warn(
        concat("SLUICE_DEVICE_BY_RANK finds no launcher, so the default device is 0; it looks for ",
               rank::local_rank_variables()));
  }
  return local.value_or(0) % device_count;
}

}  // namespace

void Runtime::add_program(Program program) {
  used_.store(true, std::memory_order_relaxed);
  last_thread::watch();
  check::start();
  {
    const trace::StartScope traced("starting drivers");
    start_drivers_for(program);
  }
  // The default device may be asked for before the devices are chosen, so go by the first image.
  if (generation() == 0 && options().device_by_rank && !options().default_device) {
    const std::size_t count = select_devices(std::array{&program}).devices.size();
    front_end_.set_initial_default_device(static_cast<int>(device_of_rank(count)));
  }
  const std::lock_guard lock(mutex_);
  program.requires_unified_memory |= unified_memory_required_;
  registered_.push_back(std::make_unique<Program>(std::move(program)));
  generation_.fetch_add(1, std::memory_order_relaxed);
}

void Runtime::remove_program(const void* descriptor) {
  drain();
  check::forget_kernels();
  std::unique_lock choosing(choice_mutex_);
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(registered_, descriptor, &Program::descriptor);
  if (found == registered_.end()) return;
  const Program& program = **found;
  // At exit it stays loaded: other threads may still use it, and the device may have been reset.
  std::unique_ptr<Program> removed;
  if (!process::is_exiting()) {
    removed = std::move(*found);
    registered_.erase(found);
  }
  if (!removed) ++removed_at_exit_;
  lock.unlock();
  choosing.unlock();

  for_each_target([&](Target& target) {
    target.run_destructors(program);
    if (removed) target.unload(program);
  });
  if (removed) trace::forget_sites();
  // Every module that offloads comes here before libomp, on which it depends, shuts down.
  if (!removed) stop_threads_at_exit();
}

void Runtime::stop_threads_at_exit() {
  stop_threads();
  std::unique_lock lock(mutex_);
  if (!ompt::has_tool() || removed_at_exit_ < registered_.size()) return;
  lock.unlock();
  for_each_target([](Target& target) { target.finalize_for_tool(); });
}

const Program* Runtime::program_containing(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto found =
      std::ranges::find_if(registered_, [&](const auto& each) { return each->contains(address); });
  return found != registered_.end() ? found->get() : nullptr;
}

void Runtime::require_unified_memory() {
  const std::lock_guard lock(mutex_);
  unified_memory_required_ = true;
}

int Runtime::device_count() {
  const bool chosen = chosen_.load(std::memory_order_acquire) || choose_devices();
  return chosen ? static_cast<int>(slots_.size()) : 0;
}

bool Runtime::is_initial_device(std::int64_t number) {
  return number == kInitialDevice || number == device_count();
}

bool Runtime::is_host(std::int64_t number) {
  const int count = device_count();
  return number == kInitialDevice || number == count ||
         (count == 0 && number > 0 && !offload_is_mandatory());
}

bool Runtime::is_device(std::int64_t number) { return number >= 0 && number < device_count(); }

Target& Runtime::loaded_target(std::int64_t number, std::uint64_t generation) {
  process::require_usable();
  Slot& found = slot(number);
  Target& target = *found.target;
  if (target.device().backend().was_reset()) {
    throw Error("device ", number, " cannot be used again after ",
                description(number).reset_function);
  }
  std::uint64_t loaded = found.generation.load(std::memory_order_acquire);
  if (loaded >= generation) return target;
  // This cannot be done as the devices are chosen: libomp asks for them while it starts a tool.
  front_end_.connect_tool(device_count());
  const trace::StartScope traced("loading images");
  const auto load = [&] { target.load([this] { return programs(); }); };
  // A tool's callbacks may call the loader too.
  if (target.device().backend().description().is_host || ompt::has_tool()) {
    under_loader_lock(load);
  } else {
    load();
  }
  while (loaded < generation &&
         !found.generation.compare_exchange_weak(loaded, generation, std::memory_order_acq_rel)) {
  }
  return target;
}

int Runtime::device_count_for_api() {
  used_.store(true, std::memory_order_relaxed);
  choose_devices(true);
  return device_count();
}

Device& Runtime::device_for_api(int number) {
  device_count_for_api();
  return loaded_target(number, generation()).device();
}

// Without an image there need be no libomp.
int Runtime::default_device_for_api() {
  const auto count = static_cast<std::size_t>(device_count_for_api());
  if (generation() > 0) return front_end_.default_device();
  const std::optional<std::size_t> given = options().default_device;
  return static_cast<int>(given ? *given : device_of_rank(count));
}

void Runtime::load_programs(std::int64_t number, std::uint64_t generation) {
  if (slot(number).generation.load(std::memory_order_acquire) < generation || follows_)
    follow(loaded_target(number, generation));
}

void Runtime::follow(std::int64_t number) {
  if (!is_device(number) || !follows_ || in_forked_child()) return;
  if (Target& target = *slot(number).target; !target.device().backend().was_reset()) follow(target);
}

void Runtime::pause(std::optional<int> number) {
  const Target* const only = number ? slot(*number).target.get() : nullptr;
  if (!process::may_wait_at_exit()) return;
  run_ahead::wait();
  if (only == nullptr) stop_threads();
  DeviceTask::wait_for_held_tasks();
  for_each_target([&](Target& target) {
    if (only == nullptr || only == &target) target.device().memory().release_idle();
  });
}

Target* Runtime::target_for_construct(std::int64_t requested, int default_device,
                                      std::uint64_t generation) {
  Target* const found = target_for_task(requested, default_device, generation);
  return found != nullptr ? &follow(*found) : nullptr;
}

Target* Runtime::target_for_task(std::int64_t requested, int default_device,
                                 std::uint64_t generation) {
  const std::int64_t number = requested == -1 ? default_device : requested;
  if (!means_host(number)) return &loaded_target(number, generation);
  // Without devices, device(0) is the host too, but that is rarely what a program means by it.
  if (offload_is_mandatory() && device_count() == 0) {
    const bool explained = chosen_.load(std::memory_order_acquire) && !complaint_.empty();
    fall_back(explained ? complaint_ : "the program has no device image");
  }
  return nullptr;
}

void Runtime::fall_back(const std::string& reason) {
  if (offload_is_mandatory()) throw Error("OMP_TARGET_OFFLOAD is mandatory, but ", reason);
  warn_once(concat("target regions run on the host: ", reason));
}

void Runtime::trim_memory() {
  if (!chosen_.load(std::memory_order_acquire) || in_forked_child()) return;
  for (const Slot& each : slots_) {
    Device& device = each.target->device();
    if (device.memory().wants_trim() && !device.backend().was_reset())
      device.memory().trim_if_idle();
  }
}

void Runtime::drain() {
  front_end_.wait_for_main_thread();
  run_ahead::wait();
  DeviceTask::wait_for_held_tasks();
  for_each_target([](Target& target) { target.device().queues().drain(); });
  trace::collect();
}

void Runtime::stop_threads() {
  drain();
  const std::lock_guard lock(stopping_mutex_);
  DeviceTask::stop_threads();
  for_each_target([](Target& target) { target.device().queues().stop_threads(); });
}

std::string Runtime::describe_devices() const {
  if (!chosen_.load(std::memory_order_acquire) || slots_.empty()) return "none";
  const backend::Description& first = slots_.front().target->device().backend().description();
  return concat(slots_.size(), ' ', first.foreign_runtime_name, " (", first.name, ')');
}

void Runtime::refuse_device(std::int64_t number) {
  throw Error(Error::Cause::bad_argument, "there is no device ", number, ": the process has ",
              device_count(), ", numbered from 0");
}

Runtime::Slot& Runtime::slot(std::int64_t number) {
  if (!is_device(number)) refuse_device(number);
  return slots_[static_cast<std::size_t>(number)];
}

bool Runtime::choose_devices(bool even_without_images) {
  nvtx::attach();
  std::unique_lock choosing(choice_mutex_);
  if (chosen_.load(std::memory_order_relaxed)) return true;
  std::vector<const Program*> known = programs();
  // With nothing to go by, leave the choice to a library that may be loaded later.
  if (known.empty() && !even_without_images && options().backend == BackendChoice::automatic)
    return false;
  const trace::StartScope traced("choosing devices");
  last_thread::watch();
  if (const auto drivers = drivers_without_image(!known.empty()); !drivers.empty()) {
    // Starting a driver calls the loader, whose lock a constructor may hold while it waits for this
    // one.
    choosing.unlock();
    for (const backend::Platform* platform : drivers) platform->start_driver();
    choosing.lock();
    if (chosen_.load(std::memory_order_relaxed)) return true;
    known = programs();
  }

  auto [devices, complaint] = select_devices(known);
  const int count = static_cast<int>(devices.size());
  trace::start();
  slots_ = std::vector<Slot>(devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    slots_[i].target = std::make_unique<Target>(backend::with_injected_fault(std::move(devices[i])),
                                                static_cast<int>(i), count, hazards_,
                                                DeviceTask::wait_for_held_tasks_if_safe);
  }
  std::vector<Device*> all;
  std::ranges::transform(slots_, std::back_inserter(all),
                         [](const Slot& each) { return &each.target->device(); });
  for (Device* const device : all) device->set_all_devices(all);
  complaint_ = complaint;
  follows_ = options().current_device == CurrentDevice::follow;
  if (count > 0 && !complaint.empty()) {
    warn_once(concat("using the host device instead of the GPU: ", complaint));
  } else if (!complaint.empty() && !offload_is_mandatory()) {
    fall_back(complaint);
  }
  front_end_.devices_chosen();
  chosen_.store(true, std::memory_order_release);
  return true;
}

std::string Runtime::describe_regions_in_flight() {
  std::string text;
  for (const Slot& each : slots_) {
    Device& device = each.target->device();
    std::set<std::string> regions;
    for (const Site& region : device.queues().regions_in_flight())
      regions.insert(region.describe());
    for (const std::string& region : regions) {
      text += concat("\n  in flight on device ", device.number(), ": ", region);
    }
  }
  if (text.empty() || options().sync) return text;
  return text + "\n  SLUICE_SYNC=1 runs one operation at a time, and names the one that fails";
}

std::vector<const Program*> Runtime::programs() {
  std::vector<const Program*> list;
  const std::lock_guard lock(mutex_);
  list.reserve(registered_.size());
  for (const auto& program : registered_) list.push_back(program.get());
  return list;
}

void Runtime::warn_once(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (warnings_.insert(text).second) warn(text);
}

}  // namespace sluice
