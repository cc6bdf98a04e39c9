#include "abi/strided_section.h"

#include <span>

#include "support/error.h"

namespace sluice::abi {
namespace {

/// One dimension, outermost first. After them comes {0, 1, the size of an element}.
struct Record {
  std::uint64_t lower_bound;
  std::uint64_t count;
  std::uint64_t stride;  // In bytes, with the section's step multiplied in.

  [[nodiscard]] bool could_be_last() const { return lower_bound == 0 && count == 1; }
};

constexpr std::size_t kMostRecords = 16;

/// Whether these records describe a part of an element of that size, up to a last one. If they do
/// not, they are whatever else lies in the caller's stack frame.
__attribute__((no_sanitize("address"))) bool describe_part_of(const Record* records,
                                                              std::uint64_t bytes) {
  for (const Record& record : std::span(records, kMostRecords)) {
    if (record.stride == 0 || record.stride > bytes || record.count > bytes) return false;
    if (record.lower_bound == 0 && record.count == 1 && bytes % record.stride == 0) return true;
  }
  return false;
}

// The size is meant to be the number of records. But clang overwrites it with the bytes of the
// innermost dimension if those are not a constant, and mixes it up between the items of a
// construct. So the last record has to be told from a dimension [0:1], if need be by what follows
// it.
std::size_t count_records(const Record* records, std::uint64_t size) {
  for (std::size_t count = 2; count <= kMostRecords; ++count) {
    const Record& last = records[count - 1];
    if (!last.could_be_last()) continue;
    const bool is_byte_count =
        size > kMostRecords && size == records[count - 2].count * last.stride;
    if (size == count || is_byte_count || !describe_part_of(records + count, last.stride)) {
      return count;
    }
  }
  throw Error("a strided section has more than ", kMostRecords - 1, " dimensions");
}

}  // namespace

StridedSection read_strided_section(const void* begin, std::int64_t size) {
  const auto* const records = static_cast<const Record*>(begin);
  const std::span dimensions(records, count_records(records, static_cast<std::uint64_t>(size)) - 1);
  StridedSection read{.section = {.element_bytes = records[dimensions.size()].stride, .axes = {}},
                      .offset = 0};
  for (const auto& [lower_bound, count, stride] : dimensions) {
    if (count > PTRDIFF_MAX) throw Error("a strided section has a negative length");
    read.section.axes.push_back({.count = count, .to_stride = stride, .from_stride = stride});
    // Only the innermost step can be told from its stride; the others are taken to be 1.
    const bool innermost = read.section.axes.size() == dimensions.size();
    read.offset += lower_bound * (innermost ? read.section.element_bytes : stride);
  }
  return read;
}

}  // namespace sluice::abi
