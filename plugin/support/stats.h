#pragma once

#include <cstdint>
#include <string>

#include "support/lifetime.h"

/// The counters behind SLUICE_STATS. They stand still unless that option is set.
namespace sluice::stats {

enum class Counter {
  regions,
  data_constructs,
  interop_constructs,
  deferred_tasks,
  held_tasks,
  tasks_behind_host_tasks,
  tasks_left_to_libomp,
  launches_by_submitters,
  regions_replayed,
  replays,
  graphs_made,
  queue_calls,
  merged_calls,
  batches,
  streams_made,
  queues_made,
  interop_queues_made,
  library_handles_made,
  pool_growths,
  peak_in_flight,
  device_waits,
  host_waits,
  waits_for_room,
  waits_for_memory,
  transfers_to_device,
  transfers_from_device,
  bytes_to_device,
  bytes_from_device,
  bytes_by_peer_access,
  bytes_staged,
};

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
