#pragma once

#include <memory>
#include <vector>

#include "mapping/host_hazards.h"
#include "mapping/map_item.h"
#include "mapping/present_table.h"
#include "transfer/copies.h"

namespace sluice {

/// The copies in one direction that a construct needs, with what they wait for.
/// It is filled in and sealed under the lock of the DataEnvironment, and then run without it.
class CopyPlan {
 public:
  CopyPlan(Direction direction, int device) : direction_(direction), device_(device) {}

  /// The construct will touch this mapping's contents, so it waits until they are there.
  void use(Mapping& mapping);

  /// Copies the part of the range that lies in the mapping. `is_mapped` is Transfer's.
  void copy(const std::shared_ptr<Mapping>& mapping, Address begin, std::size_t bytes,
            bool is_mapped = false);

  /// Copies a strided item that lies wholly in a mapping without attached pointers.
  void copy_rows(const std::shared_ptr<Mapping>& mapping, const MapItem& item);

  /// Makes the device's pointer at the host address `slot` be `device_value`, and keeps copies
  /// from overwriting it on either side.
  void attach(const std::shared_ptr<Mapping>& container, Address slot, Address device_value,
              Address pointee);

  /// Makes the mapping's later users wait for this plan.
  void fills(Mapping& mapping);

  /// Frees a mapping that has left the table, after everything that used it.
  void release(const std::shared_ptr<Mapping>& mapping);

  /// For a construct that starts over: its copies will not happen, so nobody need wait for them.
  void abandon() {
    if (future_mark_) future_mark_->set({});
  }

  void seal(HostHazards& hazards);
  void run(Submission& submission);

 private:
  struct Slot {
    std::shared_ptr<Mapping> container;
    Address address;
  };
  struct Range {
    std::shared_ptr<Mapping> mapping;
    Address begin;
    Address end;  // Of the first row.
    std::size_t rows = 1;
    std::size_t pitch = 0;
    bool is_mapped = false;

    [[nodiscard]] Address device_begin() const { return mapping->translate(begin); }
    /// Takes in a plain range that starts within this one, or at its end.
    [[nodiscard]] bool try_extend(const Range& next);
    [[nodiscard]] bool adjoins(const Range& previous) const;
  };

  const std::shared_ptr<FutureMark>& future_mark();
  Transfer transfer_for(const Range& range) const;
  void report(const Range& range) const;

  const Direction direction_;
  const int device_;  // For messages.
  std::vector<Range> ranges_;
  std::vector<Slot> attached_;
  std::vector<std::shared_ptr<Mapping>> released_;
  bool owes_wait_ = false;  // For what it releases.
  std::shared_ptr<FutureMark> future_mark_;
  FutureMarks after_;
  FutureMarks after_host_writers_;
  MarkSet after_kernels_;
  std::vector<Transfer> transfers_;
  std::vector<std::pair<Address, Address>> pointer_writes_;  // Device address, value.
};

}  // namespace sluice
