#pragma once

#include <mutex>
#include <span>

#include "device/submission.h"
#include "mapping/copy_plan.h"
#include "mapping/map_item.h"
#include "mapping/present_table.h"

namespace sluice {

/// What is mapped on one device, and the rules of the map clause. The table changes at once, when
/// a construct is enqueued; its copies follow in stream order. Thread safe.
class DataEnvironment : Immovable {
 public:
  DataEnvironment(Device& device, HostHazards& hazards) : device_(device), hazards_(hazards) {}

  /// Maps the items and notes in each where it is. Returns the bytes that were newly mapped.
  std::size_t enter(std::span<MapItem> items, Submission& submission);

  /// Unmaps what `enter` noted, after the kernel that is last in the submission.
  void exit_region(std::span<MapItem> items, Submission& submission);

  void exit_data(std::span<MapItem> items, Submission& submission);
  void update(std::span<MapItem> items, Submission& submission);

  /// Null if that host address is not present.
  [[nodiscard]] void* translate(const void* host);

  [[nodiscard]] bool any_present(std::span<const MapItem> items);

  /// Declare target variables, which live in a loaded image.
  void add_variable(void* host, void* device, std::size_t bytes);
  void remove_variable(void* host, void* device);

 private:
  using Lock = std::unique_lock<std::mutex>;

  // These need the lock.
  std::shared_ptr<Mapping> find(const MapItem& item) const;
  std::shared_ptr<Mapping> create(Address base, Address begin, std::size_t bytes, bool is_struct);
  void enter_pointer(MapItem& item, CopyPlan& plan);
  void enter_object(MapItem& item, bool is_struct, CopyPlan& plan);
  void attach(MapItem& item, CopyPlan& plan);
  void drop_references(const MapItem& item) const;
  void leave(std::span<MapItem> items, Submission& submission, Lock lock);

  Device& device_;
  HostHazards& hazards_;
  std::mutex mutex_;  // Guards all that follows, and the mappings.
  PresentTable table_;
  std::uint64_t construct_ = 0;  // Numbers the one that holds the lock.
};

}  // namespace sluice
