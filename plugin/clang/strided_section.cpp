// Before 23, clang does not say how long a descriptor is. The item's size is the number of records
// only if the innermost length is a constant; otherwise it is the bytes of that dimension. And the
// last record looks just like a dimension [0:1]. So the records are taken one by one, up to the
// first that can be the last and agrees with the size.
#include "clang/strided_section.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <utility>

#include "support/error.h"
#include "support/origin.h"
#include "support/safe_read.h"

namespace sluice {
namespace {

/// One dimension, outermost first. After them comes {0, 1, the size of an element}. Clang 23 swaps
/// those last two numbers, and counts lower bounds in bytes.
struct Record {
  std::uint64_t lower_bound;
  std::uint64_t count;
  std::uint64_t stride;  // In bytes, with the section's step multiplied in.

  [[nodiscard]] bool fits_in(const Record& outer) const {
    return count <= 1 || count > PTRDIFF_MAX || stride <= outer.stride;
  }

  [[nodiscard]] bool could_end_before_clang_23() const { return lower_bound == 0 && count == 1; }
  [[nodiscard]] bool could_end_in_clang_23() const { return lower_bound == 0 && stride == 1; }

  [[nodiscard]] bool lies_within(std::uint64_t bytes) const {
    return stride > 0 && stride <= bytes && lower_bound < bytes &&
           count - 1 <= (bytes - 1) / stride;
  }
};

constexpr std::size_t kMostRecords = 16;

/// Zero if the expression does not tell. Clang describes the brackets from the first section on.
std::size_t dimensions_in(std::string_view expression) {
  if (expression.find_first_of("?'\"") != std::string_view::npos) return 0;
  std::size_t dimensions = 0;
  int depth = 0;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const char letter = expression[i];
    if (dimensions > 0 && depth == 0) {
      if (letter != '[') return 0;
      ++dimensions;
    } else if (dimensions == 0 && depth == 1 && letter == ':') {
      if (expression.substr(i).starts_with("::")) return 0;  // It may be a qualified name.
      dimensions = 1;
    }
    if (letter == '[') ++depth;
    if (letter == ']') --depth;
  }
  return dimensions;
}

/// The first records of a descriptor.
class Records {
 public:
  explicit Records(const StridedItem& item)
      : item_(&item), size_(static_cast<std::uint64_t>(item.size)) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::span<const Record> dimensions() const { return {all_.data(), count_ - 1}; }
  [[nodiscard]] std::uint64_t element_bytes() const { return all_[count_ - 1].stride; }
  [[nodiscard]] bool size_is_count() const { return size_ == count_; }

  /// Null if there is no room for another.
  [[nodiscard]] const Record* next() const {
    const std::size_t room = (item_->limit - address_of(item_->descriptor)) / sizeof(Record);
    if (count_ >= std::min(room, kMostRecords)) return nullptr;
    return static_cast<const Record*>(item_->descriptor) + count_;
  }

  /// False if it cannot be the next, as strides must shrink.
  [[nodiscard]] bool add(const Record& record) {
    if (count_ > 0 && !record.fits_in(all_[count_ - 1])) return false;
    all_[count_++] = record;
    return true;
  }

  [[nodiscard]] bool could_be_all() const {
    if (count_ < 2 || !all_[count_ - 1].could_end_before_clang_23()) return false;
    const Record& innermost = dimensions().back();
    // The bytes of [k::step] are those of the whole rest of the row.
    const bool is_open_ended =
        innermost.stride > element_bytes() && size_ / innermost.stride == innermost.count;
    return size_is_count() || size_ == innermost.count * element_bytes() || is_open_ended;
  }

  /// Whether a longer descriptor that selects other bytes could have this start and this size.
  [[nodiscard]] bool is_ambiguous() const {
    constexpr std::size_t kMostInTinyRows = 6;
    // It may yet be the bytes of a few small elements in a row.
    if (size_is_count()) return !item_->is_size_constant && size_ <= element_bytes();
    const Record& innermost = dimensions().back();
    const bool size_may_count_more = size_ > count_ && size_ <= kMostRecords;
    // A lower bound counts elements in the innermost dimension, and strides in the others.
    if (innermost.lower_bound != 0 && innermost.stride != element_bytes()) {
      return size_may_count_more || size_ == element_bytes();
    }
    return size_ > count_ + 1 && size_ <= kMostInTinyRows && element_bytes() > 1;
  }

 private:
  const StridedItem* item_;
  std::uint64_t size_;
  std::array<Record, kMostRecords> all_{};
  std::size_t count_ = 0;
};

Read try_copy(Record& record, const Record* source) {
  if (source == nullptr) return Read::nothing_there;
  return safe_read(&record, address_of(source), sizeof record);
}

// With n = 1, clang passes the same size and the same first records for a[i:2][j:n:2] as for
// a[i:2][j:1][0:n], and programs use both. Only what follows tells them apart. It counts if it
// describes a part of the supposed element, and agrees exactly with the size.
Records longer_if_continued(const Records& shorter) {
  const std::uint64_t bytes = shorter.element_bytes();
  Records longer = shorter;
  for (Record record{};;) {
    const Read copied = try_copy(record, longer.next());
    if (copied == Read::forbidden && !shorter.size_is_count()) {
      throw Error("clang does not say how many dimensions a strided section has; build with -g");
    }
    if (copied != Read::done || !record.lies_within(bytes) || !longer.add(record)) return shorter;
    if (longer.could_be_all() && bytes % record.stride == 0) return longer;
  }
}

Records read_records(const StridedItem& item) {
  const std::size_t named = item.name == nullptr ? 0 : dimensions_in(expression_in(item.name));
  Records records(item);
  while (const Record* const record = records.next()) {
    if (!records.add(*record)) break;
    if (records.count() <= named || !records.could_be_all()) continue;
    return named == 0 && records.is_ambiguous() ? longer_if_continued(records) : records;
  }
  refuse_missing_descriptor();
}

void add_axis(const Record& dimension, Section& section) {
  const auto& [lower_bound, count, stride] = dimension;
  if (count > PTRDIFF_MAX) throw Error("a strided section has a negative length");
  section.axes.push_back({.count = count, .to_stride = stride, .from_stride = stride});
}

StridedSection read_before_clang_23(const StridedItem& item) {
  const Records records = read_records(item);
  const std::span<const Record> dimensions = records.dimensions();
  StridedSection read{.section = {.element_bytes = records.element_bytes(), .axes = {}},
                      .offset = 0};
  for (const Record& dimension : dimensions) {
    add_axis(dimension, read.section);
    // Only the innermost step can be told from its stride; the others are taken to be 1.
    const bool innermost = read.section.axes.size() == dimensions.size();
    read.offset +=
        dimension.lower_bound * (innermost ? read.section.element_bytes : dimension.stride);
  }
  return read;
}

/// With clang 23, an item's size is always the number of records.
StridedSection read_from_clang_23(const StridedItem& item) {
  if (item.size < 2) refuse_missing_descriptor();
  const std::span records(static_cast<const Record*>(item.descriptor),
                          static_cast<std::size_t>(item.size));
  if (!records.back().could_end_in_clang_23()) refuse_missing_descriptor();
  StridedSection read{.section = {.element_bytes = records.back().count, .axes = {}}, .offset = 0};
  for (const Record& dimension : records.first(records.size() - 1)) {
    add_axis(dimension, read.section);
    read.offset += dimension.lower_bound;
  }
  return read;
}

/// Whether clang 23 can have made the descriptor, and would mean other bytes by it than earlier
/// releases do.
bool may_differ_in_clang_23(const StridedItem& item) {
  if (item.size < 2 || std::cmp_greater(item.size, kMostRecords)) return false;
  const std::span records(static_cast<const Record*>(item.descriptor),
                          static_cast<std::size_t>(item.size));
  if (address_of(&records.back()) >= item.limit) return false;
  const bool may_end_earlier =
      std::ranges::any_of(records.first(records.size() - 1), &Record::could_end_before_clang_23);
  Record last = may_end_earlier ? Record{} : records.back();
  if (may_end_earlier && try_copy(last, &records.back()) != Read::done) return false;
  if (!last.could_end_in_clang_23()) return false;
  return last.count != 1 ||
         std::ranges::any_of(records.first(records.size() - 2),
                             [](const Record& outer) { return outer.lower_bound != 0; });
}

}  // namespace

StridedSection read_strided_section(const StridedItem& item) {
  if (!item.has_offsets_in_bytes && may_differ_in_clang_23(item)) {
    throw Error(
        "the program does not show whether clang 23 or an earlier one compiled a strided section; "
        "build it with one compiler, and without -fno-ident");
  }
  return item.has_offsets_in_bytes == true ? read_from_clang_23(item) : read_before_clang_23(item);
}

bool is_descriptor(const void* bytes, std::int64_t size) {
  const StridedItem item{.descriptor = bytes,
                         .has_offsets_in_bytes = false,
                         .size = size,
                         .is_size_constant = false,
                         .name = nullptr,
                         .limit = UINTPTR_MAX};
  Records records(item);
  for (Record record{}; try_copy(record, records.next()) == Read::done;) {
    if (record.stride == 0 || !records.add(record)) return false;
    if (records.could_be_all()) return true;
  }
  return false;
}

void refuse_missing_descriptor() {
  throw Error("clang passed no description of a strided section with up to ", kMostRecords - 1,
              " dimensions; if it follows a member of a struct, give it a target update of its "
              "own");
}

}  // namespace sluice
