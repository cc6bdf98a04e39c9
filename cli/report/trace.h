#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "support/wording.h"
#include "trace/account.h"
#include "trace/category.h"

// A trace as docs/trace-format.md defines it. All of its text has been made printable.
namespace sluice::report {

using TaskNumber = std::uint64_t;  // 0 for none.
using Index = std::uint32_t;

inline constexpr Index kNone = ~Index{0};
inline constexpr Index kUnknownPlace = 0;

using Kind = trace::Category;

enum class Direction : std::uint8_t { unknown, to, from, device, fill };

struct AddressRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

struct Item {
  std::string_view variable;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  bool mapped = false;
};

/// A part of one of the trace's lists, which spares each slice lists of its own.
struct Extent {
  Index first = 0;
  Index count = 0;
};

struct Slice {
  Microseconds begin = 0;
  Microseconds end = 0;
  Microseconds held_host = 0;
  std::string_view name;
  TaskNumber task = 0;
  std::uint64_t bytes = 0;
  Extent after;
  Extent data;
  Extent items;
  Index track = 0;
  Index place = kUnknownPlace;
  Index launch = kNone;  // Of a kernel on a GPU, in the trace's `launches`.
  Index waited =
      kNone;  // Of a blocking construct that did not run ahead, in the trace's `reasons`.
  Kind kind = Kind::create;
  Direction direction = Direction::unknown;
  bool nowait = false;
  bool hidden_data = false;
  bool shared_queue = false;
  bool staged = false;
  bool continued = false;
  bool ahead = false;
  bool replayed = false;

  [[nodiscard]] Microseconds duration() const { return end - begin; }
  [[nodiscard]] bool is_on_queue() const { return kind >= Kind::kernel; }
  [[nodiscard]] bool is_device_work() const { return is_on_queue() && kind != Kind::order; }
  [[nodiscard]] bool is_blocking() const { return kind == Kind::construct && !nowait; }
};

/// A thread or a queue.
struct Track {
  Index device = kNone;
  std::uint64_t number = 0;
  std::string_view name;
};

struct Device {
  std::uint64_t number = 0;
  std::string_view model;
  std::uint64_t max_queues = 0;
  std::uint64_t default_queues = 0;
  std::uint64_t resident_threads = 0;
};

/// Why a blocking construct waited.
struct Reason {
  std::string_view key;
  std::string_view detail;

  auto operator<=>(const Reason&) const = default;
};

struct Trace {
  enum class Ending : std::uint8_t { cut_off, error, normal };

  std::string_view program;
  std::optional<std::uint64_t> rank;
  std::optional<std::string_view> slow_path_reason;
  std::optional<std::string_view> events_reason;  // Why kernels were timed with events.
  bool has_no_replay = false;
  Ending ending = Ending::cut_off;
  Microseconds exit = 0;  // 0 if it is not known.
  // From the first construct to the end of the last work.
  Microseconds begin = 0;
  Microseconds end = 0;

  std::vector<Device> devices;
  std::vector<Track> tracks;
  std::vector<Place> places{Place{}};
  std::vector<Slice> slices;  // By their beginning, and each before those inside it.
  std::vector<Slice> unfinished;
  std::vector<Slice> start_up;
  std::vector<trace::LaunchFacts> launches;
  std::vector<Reason> reasons;

  std::vector<TaskNumber> all_after;
  std::vector<AddressRange> all_data;
  std::vector<Item> all_items;
  std::unordered_set<std::string> texts;  // What the views point at.

  Trace() = default;
  Trace(Trace&&) = default;  // A copy's views would point at the original.

  [[nodiscard]] std::span<const TaskNumber> after(const Slice& slice) const {
    return std::span(all_after).subspan(slice.after.first, slice.after.count);
  }
  [[nodiscard]] std::span<const AddressRange> data(const Slice& slice) const {
    return std::span(all_data).subspan(slice.data.first, slice.data.count);
  }
  [[nodiscard]] std::span<const Item> items(const Slice& slice) const {
    return std::span(all_items).subspan(slice.items.first, slice.items.count);
  }
  [[nodiscard]] Index device_of(const Slice& slice) const { return tracks[slice.track].device; }
  [[nodiscard]] Microseconds duration() const { return end - begin; }
};

/// Reads as far as the text goes. Throws an `Error` if it is no trace, or is damaged.
Trace read_trace(std::istream& text);

}  // namespace sluice::report
