#pragma once

#include <cassert>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "mapping/future_mark.h"
#include "resources/memory_pool.h"
#include "support/address.h"
#include "support/origin.h"

namespace sluice {

/// Host memory with a copy on a device. Its addresses, `memory` and `associated` never change; the
/// other fields are guarded by the lock of the DataEnvironment.
struct Mapping {
  struct Attachment {
    Address device_value = 0;
    Address pointee = 0;   // A host address in the mapping that it leads to.
    bool written = false;  // Whether a planned copy takes it to the device.
  };

  Address begin = 0;
  Address end = 0;
  Address base = 0;  // The pointer that it was mapped through, which may lie before `begin`.
  Address device_begin = 0;
  /// Null for a declare target variable or an association, which no map clause can remove. The
  /// small mappings that one region makes share theirs.
  std::shared_ptr<const Buffer> memory;
  bool associated = false;  // By omp_target_associate_ptr.

  // What it was first mapped as, and by what.
  const char* name = nullptr;
  Site site;

  bool present = true;
  bool is_exposed = false;  // The program can reach its device memory by address.
  std::uint64_t references = 0;
  std::uint64_t ompx_holds = 0;  // ompx_hold, which `delete` does not clear.
  /// Clang 19 maps a base pointer along with its section. Counting those apart lets no such
  /// construct release a pointer that the program mapped by name.
  std::uint64_t pointer_references = 0;

  /// A construct changes each count at most once, however many of its items lie in the mapping.
  std::uint64_t created_by = 0;
  std::uint64_t counted_by = 0;
  std::uint64_t ompx_hold_counted_by = 0;
  std::uint64_t pointer_counted_by = 0;
  std::uint64_t released_by = 0;

  std::map<Address, Attachment> attachments;  // By the host address of the pointer.

  std::shared_ptr<FutureMark> filled;  // Later users wait for this.
  MarkSet kernels;                     // The last release waits for `kernels` and `copies`.
  FutureMarks copies;

  [[nodiscard]] std::size_t bytes() const { return end - begin; }
  [[nodiscard]] Address translate(Address host) const { return device_begin + (host - begin); }
  [[nodiscard]] bool contains(Address first, std::size_t bytes) const {
    return begin <= first && first < end && bytes <= end - first;
  }
  [[nodiscard]] bool unreferenced() const {
    return memory && references == 0 && ompx_holds == 0 && pointer_references == 0;
  }

  /// For messages.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string describe_in_full() const;
};

/// The mappings of one device, which never overlap. Not thread safe.
class PresentTable {
 public:
  /// The first mapping that overlaps the range, or null. An empty range stands for a pointer: it
  /// matches a mapping that it points into, or one that was mapped through it.
  [[nodiscard]] std::shared_ptr<Mapping> find(Address begin, std::size_t bytes) const;

  /// The mapping that contains the whole range, or null.
  [[nodiscard]] std::shared_ptr<Mapping> find_containing(Address begin, std::size_t bytes) const;

  void insert(const std::shared_ptr<Mapping>& mapping) {
    assert(!find(mapping->begin, mapping->bytes()));
    by_end_.emplace(mapping->end, mapping);
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& entry : by_end_) visit(*entry.second);
  }

  void erase(Mapping& mapping) {
    assert(mapping.present);
    mapping.present = false;
    by_end_.erase(mapping.end);
  }

 private:
  std::map<Address, std::shared_ptr<Mapping>> by_end_;
};

}  // namespace sluice
