#pragma once

#include <cstdint>
#include <memory>

#include "interop/interop_task.h"
#include "libomp/libomp.h"
#include "tasks/device_task.h"

// Divides the work between Sluice, which orders device tasks, and libomp, which orders host tasks.
namespace sluice {

/// The construct that the calling thread has met.
struct Encounter {
  Location location;
  std::int32_t thread;
  Dependences dependences;

  [[nodiscard]] Site site(const char* construct) const { return site_of(construct, location); }
};

inline Dependences dependences_of(std::int32_t count, const Dependence* list) {
  return {list, static_cast<std::size_t>(count)};
}

/// Starts a deferred task. Never waits for a host task, unless the current task is final.
/// `name` is the task's in the trace.
void schedule(const Encounter& encounter, const char* name,
              const std::shared_ptr<DeviceTask>& task);

/// Likewise, but the task has its place on the object's stream when this returns. That can mean
/// waiting for a held task, and for host tasks too where a gate is not to be had or not safe.
/// An object with a queue and an unused stream needs none of that.
std::shared_ptr<Task> schedule_interop(const Encounter& encounter,
                                       const std::shared_ptr<InteropObject>& object);

/// The gates of one object open in order, so for libomp they all depend on the object.
inline Dependence on_gates_of(const InteropObject& object) {
  return {.address = address_of(&object)};
}

/// Blocks until the encounter's predecessors are complete, on the host and on the devices.
void wait_for_predecessors(const Encounter& encounter);

/// Blocks until the object's gates are open.
void wait_for_gates(const Encounter& encounter, InteropObject& object);

/// Blocks until the blockers of a SyncPoint are released.
void wait_for_host_tasks(const Tasks& blockers);

/// For a thread that polls instead: it may be the only one that can run what is in their way.
void yield_to_host_tasks(const Tasks& blockers);

/// Precedes each wait of the program for a queue.
void clear_the_way(linalg::CallQueue& queue);

/// Precedes putting foreign work on the object's stream. The first time, this waits for the
/// constructs that were deferred until then.
void use_stream(InteropObject& object);

/// Precedes giving the program the object's stream or a library handle. The first time, this also
/// waits for a gate that was safe only because the program had neither.
void hand_out(InteropObject& object);

}  // namespace sluice
