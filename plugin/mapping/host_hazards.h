#pragma once

#include <map>
#include <mutex>
#include <span>

#include "mapping/future_mark.h"
#include "support/address.h"
#include "transfer/transfer.h"

namespace sluice {

/// The pending copies of all devices, by the host memory that they read or write. Ordering those
/// that overlap makes mapping atomic: unordered regions that map one array cannot each take a
/// private copy of it and overwrite each other's results.
class HostHazards : Immovable {
 public:
  enum class Access { read, write };

  struct Conflicts {
    FutureMarks writers;
    FutureMarks readers;
  };

  /// Records that `future_mark` stands for these copies, and returns what they have to follow.
  Conflicts add(std::span<const Transfer> transfers, Access access,
                const std::shared_ptr<FutureMark>& future_mark);

 private:
  struct Segment {
    Address end = 0;
    std::shared_ptr<FutureMark> writer;
    FutureMarks readers;  // Since that writer.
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
