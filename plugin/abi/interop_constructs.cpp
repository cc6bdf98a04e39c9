// The calls that clang emits for `omp interop`. It creates no task for them.
#include "abi/exported.h"
#include "abi/runtime.h"
#include "abi/scheduling.h"

using sluice::Dependence;
using sluice::InteropObject;
using sluice::or_fatal;
using namespace sluice::abi;  // NOLINT(google-build-using-namespace)

namespace {

/// Null for omp_interop_none, which is what a program gets where there is no device.
std::shared_ptr<InteropObject> object_of(const void* handle, const char* clause) {
  std::shared_ptr<InteropObject> object = InteropObject::find(handle);
  if (!object && handle != nullptr) {
    throw sluice::Error("interop ", clause, ": the object was never initialised, or is destroyed");
  }
  return object;
}

void synchronize(const Encounter& encounter, const std::shared_ptr<InteropObject>& object,
                 bool nowait) {
  if (nowait && object) {
    schedule_interop(encounter, object);
  } else if (nowait) {
    schedule(encounter, std::make_shared<sluice::EmptyTask>());
  } else {
    wait_for_predecessors(encounter);
    if (!object) return;
    wait_for_gates(encounter, *object);
    object->order_after({}).wait();
  }
}

}  // namespace

// Clang passes `init(target, targetsync:)` as plain `target`, so every object gets a stream.
SLUICE_EXPORT void __tgt_interop_init(Location location, std::int32_t thread, void** handle,
                                      std::int32_t /*type*/, std::int32_t device,
                                      std::int32_t count, Dependence* list,
                                      std::int32_t nowait) noexcept {
  or_fatal([&] {
    sluice::stats::add(sluice::stats::Counter::interop_constructs);
    sluice::Target* const target =
        Runtime::get().target_for_construct(device, libomp().get_default_device());
    *handle = target == nullptr ? nullptr : InteropObject::create(target->device());
    if (count == 0) return;  // A new stream has no work to wait for.
    synchronize({location, thread, dependences_of(count, list)}, InteropObject::find(*handle),
                nowait != 0);
  });
}

SLUICE_EXPORT void __tgt_interop_use(Location location, std::int32_t thread, void** handle,
                                     std::int32_t /*device*/, std::int32_t count, Dependence* list,
                                     std::int32_t nowait) noexcept {
  or_fatal([&] {
    sluice::stats::add(sluice::stats::Counter::interop_constructs);
    synchronize({location, thread, dependences_of(count, list)}, object_of(*handle, "use"),
                nowait != 0);
  });
}

SLUICE_EXPORT void __tgt_interop_destroy(Location location, std::int32_t thread, void** handle,
                                         std::int32_t /*device*/, std::int32_t count,
                                         Dependence* list, std::int32_t nowait) noexcept {
  or_fatal([&] {
    sluice::stats::add(sluice::stats::Counter::interop_constructs);
    synchronize({location, thread, dependences_of(count, list)}, object_of(*handle, "destroy"),
                nowait != 0);
    InteropObject::forget(std::exchange(*handle, nullptr));
  });
}
