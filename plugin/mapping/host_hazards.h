#pragma once

#include <map>
#include <mutex>
#include <span>

#include "device/transfer.h"
#include "mapping/milestone.h"
#include "support/address.h"

namespace sluice {

/// The pending copies of all devices, by the host memory that they read or write. Ordering those
/// that overlap makes mapping atomic: unordered regions that map one array cannot each take a
/// private copy of it and overwrite each other's results.
class HostHazards : Immovable {
 public:
  enum class Access { read, write };

  struct Conflicts {
    Milestones writers;
    Milestones readers;
  };

  /// Records that `milestone` stands for these copies, and returns what they have to follow.
  Conflicts add(std::span<const Transfer> transfers, Access access,
                const std::shared_ptr<Milestone>& milestone);

 private:
  struct Segment {
    Address end = 0;
    std::shared_ptr<Milestone> writer;
    Milestones readers;  // Since that writer.
  };
  using Segments = std::map<Address, Segment>;

  void split_at(Address address);
  /// Makes the segments tile the range exactly.
  void cover(Address begin, Address end);
  void drop_finished();

  std::mutex mutex_;  // Guards all that follows. Taken inside a DataEnvironment's lock.
  Segments segments_;
  std::size_t drop_at_ = 0;
};

}  // namespace sluice
