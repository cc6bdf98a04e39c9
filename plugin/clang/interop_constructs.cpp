#include "clang/interop_constructs.h"

#include "interop/interop_task.h"
#include "libomp/interop_scheduling.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "trace/foreign_work_tracer.h"
#include "trace/scopes.h"

namespace sluice::interop {
namespace {

/// Null for omp_interop_none, which is what a program gets where there is no device.
std::shared_ptr<InteropObject> object_of(const void* handle, const char* clause) {
  std::shared_ptr<InteropObject> object = InteropObject::find(handle);
  if (!object && handle != nullptr) {
    throw Error("interop ", clause, ": the object was never initialised, or is destroyed");
  }
  return object;
}

void wait_for(const Encounter& encounter, InteropObject& object) {
  const Site site = encounter.site("interop");
  const std::shared_ptr<trace::Node> node = trace::Node::if_traced();
  const trace::Wait traced(site, node);
  if (object.traced() != nullptr && node) object.traced()->arrive(site, node);
  wait_for_predecessors(encounter);
  wait_for_gates(encounter, object);
  if (const std::shared_ptr<linalg::CallQueue> queue = object.queue()) {
    clear_the_way(*queue);
    queue->wait();
  }
  const InteropObject::Callbacks callbacks = object.take_completion_callbacks();
  object.order_after({}, node).wait();
  if (check::is_on()) check::Node::current().pass_foreign_work();
  for (const auto& callback : callbacks) callback();
}

void synchronize(const Encounter& encounter, const std::shared_ptr<InteropObject>& object,
                 bool nowait) {
  if (nowait && object) {
    schedule_interop(encounter, object);
  } else if (nowait) {
    schedule(encounter, "interop", std::make_shared<EmptyTask>());
  } else if (object) {
    wait_for(encounter, *object);
  } else {
    wait_for_predecessors(encounter);
  }
}

}  // namespace

// Clang passes `init(target, targetsync:)` as plain `target`, so every object gets a stream.
void* init(const Encounter& encounter, std::int64_t device, bool nowait) {
  stats::add(stats::Counter::interop_constructs);
  Runtime& runtime = the_runtime();
  Target* const target =
      runtime.target_for_construct(device, libomp().get_default_device(), runtime.generation());
  const Site site = encounter.site("interop");
  void* const handle =
      target == nullptr
          ? nullptr
          : InteropObject::create(std::make_shared<LibraryStream>(target->device()), &site);
  // A new stream has no work of its own to wait for.
  if (!encounter.dependences.empty()) synchronize(encounter, InteropObject::find(handle), nowait);
  return handle;
}

void use(const Encounter& encounter, const void* handle, bool nowait) {
  stats::add(stats::Counter::interop_constructs);
  synchronize(encounter, object_of(handle, "use"), nowait);
}

void destroy(const Encounter& encounter, const void* handle, bool nowait) {
  stats::add(stats::Counter::interop_constructs);
  const std::shared_ptr<InteropObject> object = object_of(handle, "destroy");
  if (nowait && object) {
    InteropObject::Callbacks callbacks = object->take_completion_callbacks();
    const std::shared_ptr<Task> last_use = schedule_interop(encounter, object);
    // Nobody could wait for the object later, and so run them.
    if (!callbacks.empty()) {
      const auto task = std::make_shared<CallbackTask>(std::move(callbacks));
      task->follow(last_use);
      schedule({encounter.location, encounter.thread, std::array{on_gates_of(*object)}}, "interop",
               task);
    }
    // Each such object has a queue of its own, so a loop must not get far ahead of the device.
    if (object->library_stream().abandon() && !last_use->needs_event()) {
      stats::add(stats::Counter::waits_for_room);
      wait_for_gates(encounter, *object);
      last_use->wait_until_complete();
    }
  } else {
    synchronize(encounter, object, nowait);
  }
  InteropObject::forget(handle);
}

}  // namespace sluice::interop

using namespace sluice;  // NOLINT(google-build-using-namespace)

SLUICE_EXPORT void __tgt_interop_init(Location location, std::int32_t thread, void** handle,
                                      std::int32_t /*type*/, std::int32_t device,
                                      std::int32_t count, Dependence* list,
                                      std::int32_t nowait) noexcept {
  *handle = or_fatal([&] {
    return interop::init({location, thread, dependences_of(count, list)}, device, nowait != 0);
  });
}

SLUICE_EXPORT void __tgt_interop_use(Location location, std::int32_t thread, void** handle,
                                     std::int32_t /*device*/, std::int32_t count, Dependence* list,
                                     std::int32_t nowait) noexcept {
  or_fatal(
      [&] { interop::use({location, thread, dependences_of(count, list)}, *handle, nowait != 0); });
}

SLUICE_EXPORT void __tgt_interop_destroy(Location location, std::int32_t thread, void** handle,
                                         std::int32_t /*device*/, std::int32_t count,
                                         Dependence* list, std::int32_t nowait) noexcept {
  or_fatal([&] {
    interop::destroy({location, thread, dependences_of(count, list)}, *handle, nowait != 0);
  });
  *handle = nullptr;
}
