#pragma once

#include <cstdint>
#include <string>

#include "support/lifetime.h"

/// The counters behind SLUICE_STATS. They stand still unless that option is set.
namespace sluice::stats {

#define SLUICE_COUNTERS(X)                                     \
  X(regions, "regions")                                        \
  X(data_constructs, "data constructs")                        \
  X(interop_constructs, "interop constructs")                  \
  X(deferred_tasks, "deferred tasks")                          \
  X(held_tasks, "held tasks")                                  \
  X(tasks_behind_host_tasks, "tasks behind host tasks")        \
  X(tasks_left_to_libomp, "tasks left to libomp")              \
  X(launches_by_submitters, "launches left to submit threads") \
  X(regions_replayed, "regions replayed")                      \
  X(replays, "replays")                                        \
  X(graphs_made, "graphs made")                                \
  X(queue_calls, "calls on queues")                            \
  X(merged_calls, "calls merged")                              \
  X(batches, "batches of merged calls")                        \
  X(streams_made, "streams made")                              \
  X(queues_made, "queues made")                                \
  X(interop_queues_made, "interop queues made")                \
  X(library_handles_made, "library handles made")              \
  X(pool_growths, "pool growths")                              \
  X(peak_in_flight, "peak in flight")                          \
  X(device_waits, "device waits")                              \
  X(host_waits, "host waits")                                  \
  X(waits_for_room, "waits for room")                          \
  X(waits_for_memory, "waits for memory")                      \
  X(transfers_to_device, "transfers to device")                \
  X(transfers_from_device, "transfers from device")            \
  X(bytes_to_device, "bytes to device")                        \
  X(bytes_from_device, "bytes from device")                    \
  X(bytes_by_peer_access, "bytes by peer access")              \
  X(bytes_staged, "bytes staged")                              \
  X(constructs_run_ahead, "constructs run ahead")

#define SLUICE_ENUMERATOR(name, text) name,
enum class Counter { SLUICE_COUNTERS(SLUICE_ENUMERATOR) };
#undef SLUICE_ENUMERATOR

void add(Counter counter, std::uint64_t amount = 1);

/// Counts one region as in flight for as long as it lives.
class InFlight : Immovable {
 public:
  InFlight();
  ~InFlight();
};

/// One "sluice: name: value" line for each counter.
std::string report();

}  // namespace sluice::stats
