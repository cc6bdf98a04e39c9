#include "cli/report/trace_builder.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "support/error.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

constexpr std::uint64_t kLatestVersion = 1;
constexpr std::uint64_t kHostProcess = 1;
constexpr std::uint64_t kFirstDeviceProcess = 2;

// In the order of the enumeration.
constexpr std::array<std::string_view, 5> kDirectionNames{"", "to", "from", "device", "fill"};

template <class Enumeration>
std::optional<Enumeration> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enumeration>(found - names.begin());
}

void require(const Fields& fields, std::string_view key) {
  if (fields.find(key) == nullptr) throw Error("'", key, "' is missing");
}

/// Appends what `read` makes of each element.
template <class Element, class Read>
Extent append_all(std::vector<Element>& list, const Fields& elements, const Read& read) {
  const std::size_t first = list.size();
  elements.for_each([&](const Value& element) { list.push_back(read(element)); });
  return {static_cast<Index>(first), static_cast<Index>(list.size() - first)};
}

AddressRange read_range(const Value& pair) {
  AddressRange range;
  int count = 0;
  as_array(pair, "data[]").for_each([&](const Value& bound) {
    (count++ == 0 ? range.begin : range.end) = as_whole(bound, "data[][]");
  });
  if (count != 2 || range.end < range.begin) throw Error("'data[]' must be [begin, end]");
  return range;
}

trace::LaunchFacts read_launch(const Fields& arguments) {
  constexpr std::array<std::string_view, 3> kReductions{"", "llvm", "sluice"};
  using Reduction = trace::LaunchFacts::Reduction;
  const auto narrow = [&](std::string_view key) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(arguments.whole(key), UINT32_MAX));
  };
  return {.teams = arguments.whole("teams"),
          .iterations = arguments.whole("iterations"),
          .threads = narrow("threads"),
          .resident_threads = narrow("resident"),
          .registers = narrow("registers"),
          .reduction =
              named<Reduction>(kReductions, arguments.text("reduction")).value_or(Reduction::none)};
}

}  // namespace

void TraceBuilder::add(const Fields& event) {
  ++events_;
  try {
    const std::string_view phase = event.text("ph");
    const std::string_view category = event.text_or_empty("cat");
    if (phase == "M") {
      add_metadata(event);
    } else if (phase == "i" && category == "unfinished") {
      trace_.unfinished.push_back(read_slice(event));
    } else if (const auto kind = named<Kind>(trace::kCategoryNames, category);
               kind && phase == "X") {
      require(event, "dur");
      Slice slice = read_slice(event);
      slice.kind = *kind;
      if (slice.is_on_queue() != (trace_.device_of(slice) != kNone)) {
        throw Error("a '", category, "' slice cannot have 'pid' ", event.whole("pid"));
      }
      (slice.kind == Kind::start ? trace_.start_up : trace_.slices).push_back(slice);
    }
  } catch (const Error& error) {
    if (first_fault_.empty()) first_fault_ = concat("event ", events_, ": ", error.what());
  }
}

void TraceBuilder::add_metadata(const Fields& event) {
  const std::string_view name = event.text_or_empty("name");
  if (name == "sluice_trace") {
    has_header_ = true;
    const Fields arguments = event.object("args");
    version_ = arguments.whole("version");
    if (version_ == 0) throw Error("'version' must be 1 or more");
    trace_.program = keep(arguments.text("program"));
    trace_.has_no_replay = arguments.flag("no_replay");
    if (arguments.find("rank") != nullptr) trace_.rank = arguments.whole("rank");
  } else if (name == "sluice_device") {
    const Fields arguments = event.object("args");
    Device& device = trace_.devices[device_numbered(arguments.whole("device"))];
    device.model = keep(arguments.text("model"));
    device.max_queues = arguments.whole("max_queues");
    device.default_queues = arguments.whole("default_queues");
    device.resident_threads = arguments.whole("resident");
  } else if (name == "sluice_events") {
    trace_.events_reason = keep(event.object("args").text("reason"));
  } else if (name == "sluice_slow_path") {
    trace_.slow_path_reason = keep(event.object("args").text("reason"));
  } else if (name == "sluice_end") {
    const bool failed = event.object("args").flag("error");
    trace_.ending = failed ? Trace::Ending::error : Trace::Ending::normal;
    trace_.exit = event.time("ts");
  } else if (name == "thread_name") {
    const Index track = track_of(event);
    trace_.tracks[track].name = keep(event.object("args").text("name"));
  }
}

Slice TraceBuilder::read_slice(const Fields& event) {
  require(event, "ts");
  const Fields arguments = event.object("args");
  Slice slice;
  slice.begin = event.time("ts");
  slice.end = slice.begin + event.duration("dur");
  slice.held_host = arguments.duration("held_host");
  slice.name = keep(event.text("name"));
  slice.task = arguments.whole("task");
  slice.bytes = arguments.whole("bytes");
  slice.track = track_of(event);
  slice.place = place_of(arguments);
  slice.direction =
      named<Direction>(kDirectionNames, arguments.text("direction")).value_or(Direction::unknown);
  slice.nowait = arguments.flag("nowait");
  slice.hidden_data = arguments.flag("hidden_data");
  slice.shared_queue = arguments.flag("shared_queue");
  slice.staged = arguments.flag("staged");
  slice.continued = arguments.flag("continued");
  slice.ahead = arguments.flag("ahead");
  slice.replayed = arguments.flag("replayed");
  if (arguments.whole("teams") > 0) {
    slice.launch = static_cast<Index>(trace_.launches.size());
    trace_.launches.push_back(read_launch(arguments));
  }
  if (const std::string_view key = arguments.text("waited"); !key.empty()) {
    const Reason reason{keep(key), keep(arguments.text("because"))};
    const auto [at, is_new] = reasons_.try_emplace(reason, static_cast<Index>(reasons_.size()));
    if (is_new) trace_.reasons.push_back(reason);
    slice.waited = at->second;
  }
  read_lists(arguments, slice);
  return slice;
}

void TraceBuilder::read_lists(const Fields& arguments, Slice& slice) {
  slice.after = append_all(trace_.all_after, arguments.array("after"),
                           [](const Value& task) { return as_whole(task, "after[]"); });
  slice.data = append_all(trace_.all_data, arguments.array("data"), read_range);
  slice.items = append_all(trace_.all_items, arguments.array("items"), [&](const Value& value) {
    const Fields item = as_object(value, "items[]");
    return Item{keep(item.text("variable")), item.whole("address"), item.whole("bytes"),
                item.flag("mapped")};
  });
}

std::string_view TraceBuilder::keep(std::string_view text) {
  if (text.empty()) return "";
  if (const auto found = kept_.find(text); found != kept_.end()) return found->second;
  const std::string_view raw = *trace_.texts.emplace(text).first;
  return kept_[raw] = *trace_.texts.insert(printable(text)).first;
}

Index TraceBuilder::device_numbered(std::uint64_t number) {
  const auto [at, is_new] = devices_.try_emplace(number, static_cast<Index>(devices_.size()));
  if (is_new) trace_.devices.emplace_back().number = number;
  return at->second;
}

Index TraceBuilder::track_of(const Fields& event) {
  const std::uint64_t process = event.whole("pid");
  const std::uint64_t number = event.whole("tid");
  if (process < kHostProcess) throw Error("'pid' must be 1 or more");
  const auto [at, is_new] =
      tracks_.try_emplace({process, number}, static_cast<Index>(tracks_.size()));
  if (is_new) {
    const Index device =
        process == kHostProcess ? kNone : device_numbered(process - kFirstDeviceProcess);
    trace_.tracks.push_back({device, number, ""});
  }
  return at->second;
}

Index TraceBuilder::place_of(const Fields& arguments) {
  const std::uint64_t line = arguments.whole("line");
  if (line == 0) return kUnknownPlace;
  const Place place{keep(arguments.text("file")), keep(arguments.text("function")), line};
  // A line is one place, in however many functions a template or inlining has put it.
  const std::string_view scope = place.file.empty() ? place.function : place.file;
  const NumberPair key{scope.empty() ? 0 : reinterpret_cast<std::uintptr_t>(scope.data()), line};
  const auto [at, is_new] = places_.try_emplace(key, static_cast<Index>(trace_.places.size()));
  if (is_new) trace_.places.push_back(place);
  return at->second;
}

Trace TraceBuilder::finish() && {
  if (version_ > kLatestVersion) {
    throw Error("it has version ", version_, " of the format, and this Sluice reads up to version ",
                kLatestVersion, "; use a later release");
  }
  if (!first_fault_.empty()) throw Error("it is damaged: ", first_fault_);

  std::sort(trace_.slices.begin(), trace_.slices.end(), [](const Slice& a, const Slice& b) {
    if (a.begin != b.begin) return a.begin < b.begin;
    return std::tie(b.end, a.kind, a.task) < std::tie(a.end, b.kind, b.task);
  });
  if (!trace_.slices.empty()) trace_.begin = trace_.end = trace_.slices.front().begin;
  for (const Slice& slice : trace_.slices) trace_.end = std::max(trace_.end, slice.end);
  return std::move(trace_);
}

Trace read_trace(std::istream& text) {
  if (text.peek() == std::istream::traits_type::eof()) throw Error("it is empty");
  TraceBuilder builder;
  const auto fault = read_events(text, [&](const Fields& event) { builder.add(event); });
  if (fault && !text.eof())
    throw Error(builder.has_header() ? "it is damaged: " : "it is not JSON in UTF-8: ", *fault);
  if (!builder.has_header()) {
    throw Error(fault ? "it is cut off, or not a trace that Sluice wrote: it ends before any"
                      : "it is JSON, but not a trace that Sluice wrote: it has no",
                " 'sluice_trace' event");
  }
  return std::move(builder).finish();
}

}  // namespace sluice::report
