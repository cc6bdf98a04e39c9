#include "cli/report/html.h"

#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "cli/report/page_text.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

/// Writes JSON that is safe inside a script element. It streams, because the JSON library would
/// first build a tree of ten million numbers.
class ScriptJson {
 public:
  explicit ScriptJson(std::ostream& out) : out_(out) {}

  ScriptJson& key(std::string_view name) {
    text(name);
    out_ << ':';
    needs_comma_ = false;
    return *this;
  }

  void text(std::string_view printable_text) {
    separate();
    out_ << '"';
    for (const char character : printable_text) {
      if (character == '"' || character == '\\') out_ << '\\';
      // Only '<' can end the element, or start a comment in it.
      character == '<' ? out_ << "\\u003c" : out_ << character;
    }
    out_ << '"';
  }

  template <class Integer>
  void number(Integer value) {
    separate();
    std::array<char, 24> digits{};
    out_.write(digits.data(),
               std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
  }

  /// -1 for `kNone`.
  void index(Index value) { number(value == kNone ? std::int64_t{-1} : value); }

  template <class Members>
  void object(const Members& write_members) {
    enclose('{', write_members, '}');
  }

  template <class Range, class Write>
  void array(const Range& elements, const Write& write) {
    enclose(
        '[',
        [&] {
          for (const auto& element : elements) write(element);
        },
        ']');
  }

  void texts(const std::vector<std::string>& all) {
    array(all, [&](const std::string& each) { text(each); });
  }

  void indices(std::span<const Index> all) {
    array(all, [&](Index each) { index(each); });
  }

 private:
  void separate() {
    if (needs_comma_) out_ << ',';
    needs_comma_ = true;
  }

  template <class Content>
  void enclose(char opening, const Content& write_content, char closing) {
    separate();
    out_ << opening;
    needs_comma_ = false;
    write_content();
    out_ << closing;
    needs_comma_ = true;
  }

  std::ostream& out_;
  bool needs_comma_ = false;
};

void write_summary(ScriptJson& json, const Summary& summary, std::span<const Finding> findings) {
  json.key("title").text(summary.title);
  json.key("notes").texts(summary.notes);
  json.key("figures").array(summary.figures, [&](const Summary::Figure& figure) {
    json.texts({figure.name, figure.value});
  });
  json.key("accountTitle").text(summary.account.front().title);
  json.key("parts").array(summary.parts, [&](const trace::AccountPart& part) {
    json.texts({part.name, time_text(part.time), part.share});
  });
  std::vector<Table> tables(summary.account.begin() + 1, summary.account.end());
  tables.insert(tables.end(), summary.tables.begin(), summary.tables.end());
  json.key("tables").array(tables, [&](const Table& table) {
    json.object([&] {
      json.key("title").text(table.title);
      json.key("numberColumns").number(table.number_columns);
      json.key("heading").texts(table.heading);
      json.key("rows").array(table.rows, [&](const auto& row) { json.texts(row); });
    });
  });
  json.key("withoutFindings").text(summary.without_findings);
  std::size_t at = 0;
  json.key("findings").array(summary.advice, [&](const Advice& advice) {
    json.object([&] {
      json.key("title").text(advice.title);
      json.key("loss").text(advice.loss);
      json.key("evidence").text(advice.evidence);
      json.key("remedy").text(advice.remedy);
      json.key("slices").indices(findings[at++].slices);
    });
  });
}

/// An entry of the page's legend.
std::string_view style_of(const Slice& slice) {
  if (slice.direction == Direction::to) return "to";
  if (slice.direction == Direction::from) return "from";
  if (slice.is_blocking()) return "blocking";
  constexpr std::array kStyles{"",       "enqueue", "enqueue", "host",    "wait",
                               "kernel", "device",  "library", "foreign", "order"};
  return kStyles.at(static_cast<std::size_t>(slice.kind));
}

std::string details_of(const Trace& trace, const Slice& slice) {
  std::string details;
  const auto add = [&](std::string_view part) {
    if (!part.empty()) details.append(details.empty() ? "" : ", ").append(part);
  };
  if (slice.bytes > 0) add(bytes_text(static_cast<double>(slice.bytes)));
  for (const Item& item : trace.items(slice)) add(item.variable);
  if (slice.staged) add("staged");
  if (slice.ahead) add("ran ahead");
  if (slice.replayed) add("replayed");
  if (slice.continued) add("continued");
  if (slice.shared_queue) add("all queues were busy");
  if (slice.held_host > 0) add("held the host");
  return details;
}

/// Slices that are alike share one label, so that each takes only a few numbers.
void write_labels(ScriptJson& json, const Run& run) {
  using Label = std::tuple<std::string_view, std::string_view, Index, std::string>;
  std::map<Label, Index> numbers;
  std::vector<const Label*> labels;
  Index at = 0;
  json.key("label").array(run.trace.slices, [&](const Slice& slice) {
    const Index task = run.graph.task_of(at++);
    const bool borrows_place = slice.place == kUnknownPlace && task != kNone;
    const auto [entry, is_new] = numbers.try_emplace(
        {style_of(slice), slice.name, borrows_place ? run.task(task).place : slice.place,
         details_of(run.trace, slice)},
        static_cast<Index>(labels.size()));
    if (is_new) labels.push_back(&entry->first);
    json.index(entry->second);
  });
  const std::vector<std::string> places = name_places(run.trace.places);
  json.key("labels").array(labels, [&](const Label* label) {
    const auto& [style, name, place, details] = *label;
    json.object([&] {
      json.key("style").text(style);
      json.key("name").text(name);
      json.key("place").text(place == kUnknownPlace ? "" : places[place]);
      json.key("details").text(details);
    });
  });
}

void write_timeline(ScriptJson& json, const Run& run) {
  const Trace& trace = run.trace;
  json.key("tracks").array(trace.tracks, [&](const Track& track) {
    json.object([&] {
      if (track.device != kNone) json.key("device").number(trace.devices[track.device].number);
      json.key("number").number(track.number);
      json.key("name").text(track.name);
    });
  });
  const auto nanoseconds = [&](Microseconds time) {
    return std::llround((time - trace.begin) * 1000);
  };
  long long previous = 0;
  json.key("sincePrevious").array(trace.slices, [&](const Slice& slice) {
    json.number(nanoseconds(slice.begin) - previous);
    previous = nanoseconds(slice.begin);
  });
  json.key("duration").array(trace.slices, [&](const Slice& slice) {
    json.number(nanoseconds(slice.end) - nanoseconds(slice.begin));
  });
  json.key("track").array(trace.slices, [&](const Slice& slice) { json.index(slice.track); });
  json.key("task").indices(run.graph.task_of_each_slice());
  write_labels(json, run);
  json.key("taskNumber").array(run.graph.tasks(), [&](const Task& task) {
    json.number(task.number);
  });
  json.key("after").array(run.graph.tasks(), [&](const Task& task) { json.indices(task.after); });
  json.key("criticalPath").indices(run.graph.critical_path());
}

}  // namespace

void write_html(std::ostream& out, const Run& run, std::span<const Finding> findings,
                const Summary& summary) {
  constexpr std::string_view kPlaceOfData = "{{data}}";
  const std::size_t split = kPageText.find(kPlaceOfData);
  out << kPageText.substr(0, split);
  ScriptJson json(out);
  json.object([&] {
    write_summary(json, summary, findings);
    json.key("timeline").object([&] { write_timeline(json, run); });
  });
  out << kPageText.substr(split + kPlaceOfData.size());
}

}  // namespace sluice::report
