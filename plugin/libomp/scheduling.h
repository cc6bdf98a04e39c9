#pragma once

#include <cstdint>
#include <memory>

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

/// Blocks until the encounter's predecessors are complete, on the host and on the devices.
void wait_for_predecessors(const Encounter& encounter);

// The steps of `schedule`, which interop constructs use too.

/// Who orders a deferred task.
enum class Owner {
  sluice,
  both,    // Sluice, while a libomp task stands in for it at the joins that Sluice might not see.
  libomp,  // Its stand-in also starts it: there may be predecessors that Sluice has not seen.
  caller,  // The children of a final task are not deferred.
};
inline bool sluice_orders(Owner owner) { return owner == Owner::sluice || owner == Owner::both; }

/// Gives the task its predecessors and its joins.
Owner adopt(const Encounter& encounter, const std::shared_ptr<DeviceTask>& task);
/// Lets libomp release the task when its host predecessors are complete.
void release_through_libomp(const Encounter& encounter, Owner owner,
                            const std::shared_ptr<DeviceTask>& task);
/// For a task that has been released: makes libomp wait for it wherever Sluice might not.
void cover_unseen_joins(const Encounter& encounter, Owner owner,
                        const std::shared_ptr<DeviceTask>& task);

}  // namespace sluice
