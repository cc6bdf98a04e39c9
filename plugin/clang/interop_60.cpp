// LLVM 22's entry points for OpenMP 6.0's interop and dispatch. Clang 22 does not emit them yet.
#include <map>
#include <mutex>
#include <vector>

#include "clang/interop_constructs.h"
#include "interop/interop_object.h"
#include "runtime/exported.h"
#include "runtime/routine.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

struct CallContext {
  std::uint32_t version;
  std::uint32_t flags;
  std::int32_t thread;

  [[nodiscard]] bool for_dispatch() const { return (flags & 0x1U) != 0; }
  [[nodiscard]] bool nowait() const { return (flags & 0x2U) != 0; }
};

/// A list of dependences that do not alias follows, and is always empty.
struct DependenceList {
  std::int32_t count;
  const Dependence* items;
};

Encounter encounter_of(Location location, const CallContext& context, const DependenceList* list) {
  return {location == nullptr ? &kNoLocation : location, context.thread,
          list == nullptr ? Dependences{} : dependences_of(list->count, list->items)};
}

/// The objects of dispatch constructs, which the program never destroys: one for each thread and
/// device.
class DispatchObjects {
 public:
  void* find(std::int32_t thread, std::int64_t device) {
    const std::lock_guard lock(mutex_);
    void* const handle = handles_[thread][device];
    return InteropObject::find(handle) ? handle : nullptr;
  }

  void remember(std::int32_t thread, std::int64_t device, void* handle) {
    const std::lock_guard lock(mutex_);
    handles_[thread][device] = handle;
  }

  std::vector<void*> all_of(std::int32_t thread) {
    std::vector<void*> live;
    const std::lock_guard lock(mutex_);
    for (const auto& [device, handle] : handles_[thread]) {
      if (InteropObject::find(handle)) live.push_back(handle);
    }
    return live;
  }

 private:
  std::mutex mutex_;
  std::map<std::int32_t, std::map<std::int64_t, void*>> handles_;  // Guarded by mutex_.
};

}  // namespace

// Each device has one foreign runtime, so preferences change nothing.
SLUICE_EXPORT void* __tgt_interop_get(Location location, std::int32_t /*type*/, std::int64_t device,
                                      std::int32_t /*preference_count*/, void* /*preferences*/,
                                      const CallContext* context,
                                      const DependenceList* list) noexcept {
  return or_fatal([&] {
    const Encounter encounter = encounter_of(location, *context, list);
    if (!context->for_dispatch()) return interop::init(encounter, device, context->nowait());
    auto& objects = immortal<DispatchObjects>();
    const std::int64_t number = device == -1 ? libomp().get_default_device() : device;
    void* handle = objects.find(context->thread, number);
    if (handle == nullptr) {
      handle = interop::init(encounter, number, context->nowait());
      objects.remember(context->thread, number, handle);
    } else if (!encounter.dependences.empty()) {
      interop::use(encounter, handle, context->nowait());
    }
    return handle;
  });
}

SLUICE_EXPORT int __tgt_interop_use60(Location location, void* handle, const CallContext* context,
                                      const DependenceList* list) noexcept {
  or_fatal(
      [&] { interop::use(encounter_of(location, *context, list), handle, context->nowait()); });
  return handle == nullptr ? kRoutineFailed : 0;
}

SLUICE_EXPORT int __tgt_interop_release(Location location, void* handle, const CallContext* context,
                                        const DependenceList* list) noexcept {
  or_fatal(
      [&] { interop::destroy(encounter_of(location, *context, list), handle, context->nowait()); });
  return handle == nullptr ? kRoutineFailed : 0;
}

// Waits for the work that the thread has dispatched.
SLUICE_EXPORT void __tgt_target_sync(Location /*location*/, std::int32_t thread, void* /*task*/,
                                     void* /*event*/) noexcept {
  or_fatal([&] {
    for (const void* handle : immortal<DispatchObjects>().all_of(thread)) {
      interop::use({&kNoLocation, thread, {}}, handle, false);
    }
  });
}

SLUICE_EXPORT int ompx_interop_add_completion_callback(void* handle,
                                                       void (*callback)(void* handle, void* data),
                                                       void* data) noexcept {
  return or_failure(__func__, kRoutineFailed, [&] {
    const std::shared_ptr<InteropObject> object = InteropObject::find(handle);
    require_argument(object != nullptr, "the object is omp_interop_none, or is destroyed");
    require_argument(callback != nullptr, "the callback is null");
    object->add_completion_callback([=] { callback(handle, data); });
    return 0;
  });
}
