#pragma once

#include "interop/interop_object.h"
#include "libomp/scheduling.h"

// Orders interop objects and call queues with the host tasks that libomp runs.
namespace sluice {

/// Starts an interop task, which has its position on the object's stream when this returns. That
/// can mean waiting for a held task, and for host tasks too where a gate is not to be had or not
/// safe. An object with a queue and an unused stream needs none of that.
std::shared_ptr<Task> schedule_interop(const Encounter& encounter,
                                       const std::shared_ptr<InteropObject>& object);

/// The gates of one object open in order, so for libomp they all depend on the object.
inline Dependence on_gates_of(const InteropObject& object) {
  return {.address = address_of(&object)};
}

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
