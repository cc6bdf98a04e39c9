#pragma once

#include <atomic>
#include <mutex>
#include <span>

#include "check/reach.h"
#include "device/submission.h"
#include "mapping/copy_plan.h"
#include "mapping/loans.h"
#include "mapping/map_item.h"
#include "mapping/present_table.h"
#include "trace/scopes.h"

namespace sluice {

/// What is mapped on one device, and the rules of the map clause. The table changes at once, when
/// a construct is enqueued; its copies follow in stream order. Thread safe.
class DataEnvironment : Immovable {
 public:
  DataEnvironment(Device& device, HostHazards& hazards) : device_(device), hazards_(hazards) {}

  struct Entry {
    std::size_t new_bytes = 0;
    MemoryArbiter::Pass pass;  // A region keeps it until its queue has all of its memory.
    std::shared_ptr<const Buffer> scratch;
    Loans::Account* borrower = nullptr;   // If the items are on loan.
    std::unique_ptr<CopyPlan> copies_in;  // Other threads may be waiting until it is run.
  };

  // These two map the items and note in each where it is. They block if memory is short.

  /// The `scratch_bytes` come with them, so that a region never keeps one part while it waits for
  /// the other. It leaves the copies to the caller, whose own small ones can go with them.
  Entry enter_region(std::span<MapItem> items, const Site& site, Submission& submission,
                     std::size_t scratch_bytes);
  void enter_data(std::span<MapItem> items, const Site& site, Submission& submission);

  /// Unmaps what `enter_region` noted, after the kernel that is last in the submission.
  void exit_region(std::span<MapItem> items, const Entry& entry, Submission& submission);

  void exit_data(std::span<MapItem> items, Submission& submission);
  void update(std::span<MapItem> items, Submission& submission);

  [[nodiscard]] bool is_present(const void* host);
  /// The device address, for the program's own use. Null if the host address is not present.
  [[nodiscard]] void* hand_out(const void* host);

  [[nodiscard]] bool any_present(std::span<const MapItem> items);

  /// Declare target variables, which live in a loaded image.
  void add_variable(const void* host, const void* device, std::size_t bytes, const char* name);
  void remove_variable(const void* host, const void* device);

  // Device memory of the program's own. These throw an Error whose cause is bad_argument.
  void associate(const void* host, const void* device, std::size_t bytes);
  void disassociate(const void* host);

  /// From now on, kernels use absent data where it is, and only `close` makes a copy.
  void share_host_memory() { shares_host_memory_.store(true, std::memory_order_relaxed); }
  [[nodiscard]] bool shares_host_memory() const {
    return shares_host_memory_.load(std::memory_order_relaxed);
  }

  /// To be called before a module is unloaded: mappings can outlive the one that made them.
  void keep_origins();

  /// Tells the construct what its items let it touch. Those of a region must have been entered.
  void trace_touched(std::span<const MapItem> items, const Site& site,
                     trace::ConstructScope& construct);

  /// For the check. The items must have been entered.
  [[nodiscard]] std::vector<check::Given> given_to_kernel(std::span<const MapItem> items);

  void print_table();

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Mappings = std::vector<std::shared_ptr<Mapping>>;

  struct Entering {
    const Site& site;
    /// Only a region's mappings may share memory, since they end together.
    bool is_region = false;
    std::size_t scratch_bytes = 0;
    Stream* stream = nullptr;  // Of a deferred construct, which can take memory in stream order.
    std::shared_ptr<const Buffer> block = nullptr;  // For the items that have an offset in one.
    Mappings* for_tool = nullptr;                   // Gets the new ones, if there is an OMPT tool.
  };

  /// Takes the lock, for all but a look at what is present.
  Lock lock_table();
  Entry try_borrow(std::span<MapItem> items);
  Entry enter(std::span<MapItem> items, Entering entering, Submission& submission);
  /// Takes the lock. If memory runs out, it leaves the table as it was.
  std::unique_ptr<CopyPlan> plan_entry(std::span<MapItem> items, Entering entering, Entry& entry);

  // These need the lock.
  void undo_entry(std::span<MapItem> items);
  std::shared_ptr<Mapping> find(const MapItem& item) const;
  /// An item that is only partly mapped counts as absent.
  std::shared_ptr<Mapping> find_whole(const MapItem& item) const;
  [[nodiscard]] bool stays_on_host(const MapItem& item) const;
  std::shared_ptr<Mapping> create(const MapItem& item, const Entering& entering, bool is_struct,
                                  CopyPlan& plan);
  /// `item` is null for scratch memory.
  std::shared_ptr<const Buffer> allocate(std::size_t bytes, const MapItem* item,
                                         const Entering& entering);
  /// Notes that the program has the mapping's device address, and so all that its attached pointers
  /// lead to.
  void expose(Mapping& mapping);
  void insert(const std::shared_ptr<Mapping>& mapping);
  void erase(Mapping& mapping);
  void enter_pointer(MapItem& item, const Entering& entering, CopyPlan& plan);
  void enter_object(MapItem& item, const Entering& entering, bool is_struct, CopyPlan& plan);
  void plan_update(const MapItem& item, CopyPlan& plan) const;
  void attach(MapItem& item, CopyPlan& plan);
  void drop_references(const MapItem& item) const;
  void leave(std::span<MapItem> items, Submission& submission, Lock lock);

  Device& device_;
  HostHazards& hazards_;
  // Relaxed: it is set while a program is loaded, which precedes all of its constructs.
  std::atomic<bool> shares_host_memory_{false};
  Loans loans_;
  std::mutex mutex_;  // Guards all that follows, and the mappings.
  PresentTable table_;
  std::size_t variables_ = 0;    // Of those that are `declare target`.
  std::uint64_t construct_ = 0;  // Numbers the one that holds the lock.
};

}  // namespace sluice
