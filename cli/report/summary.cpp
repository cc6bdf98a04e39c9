#include "cli/report/summary.h"

#include <algorithm>
#include <array>
#include <map>

#include "support/text.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

constexpr std::size_t kMostUnfinishedNamed = 5;

using Places = std::span<const std::string>;

std::string unfinished_note(const Run& run, Places places) {
  const std::vector<Slice>& unfinished = run.trace.unfinished;
  std::string note = "Not seen to finish: ";
  for (std::size_t at = 0; at < unfinished.size(); ++at) {
    if (at == kMostUnfinishedNamed) return concat(note, " and ", unfinished.size() - at, " more.");
    const Index task = run.graph.task_numbered(unfinished[at].task);
    Index place = unfinished[at].place;
    if (place == kUnknownPlace && task != kNone) place = run.task(task).place;
    note.append(at == 0 ? "" : ", ").append(unfinished[at].name);
    if (place != kUnknownPlace) note.append(" at ").append(places[place]);
  }
  return note + '.';
}

/// Routines never have a line, so only the constructs that could have one count.
bool lacks_lines(const Trace& trace) {
  return std::any_of(trace.slices.begin(), trace.slices.end(), [&](const Slice& slice) {
    return slice.kind == Kind::construct && slice.name.starts_with("target") &&
           trace.places[slice.place].file.empty();
  });
}

std::vector<std::string> make_notes(const Run& run, Places places) {
  const Trace& trace = run.trace;
  std::vector<std::string> notes;
  if (trace.ending == Trace::Ending::cut_off) {
    notes.emplace_back(
        "The trace is cut off: the program was killed or is still running, or the file is "
        "incomplete. This report covers what is there.");
  } else if (trace.ending == Trace::Ending::error) {
    notes.emplace_back("The program ended in an error.");
  }
  if (!trace.unfinished.empty()) notes.push_back(unfinished_note(run, places));
  if (trace.slow_path_reason) {
    notes.push_back(concat("The program ran on the slow path (", *trace.slow_path_reason,
                           "), so the trace may lack dependences and waits."));
  }
  if (trace.events_reason) notes.push_back(trace::note_on_events(*trace.events_reason));
  if (lacks_lines(trace)) {
    notes.emplace_back("Some lines and names of variables are missing. Compile with -g for them.");
  }
  if (run.occupancy.work() == 0) notes.emplace_back("The trace has no device work.");
  return notes;
}

std::string overlap_text(const Run& run, std::span<const Queueing> queueing) {
  const Occupancy& occupancy = run.occupancy;
  const double reached = occupancy.work() / occupancy.busy();
  std::string text = factor_text(reached) + " reached";
  if (!run.trace.slow_path_reason && run.graph.critical_time() > 0) {
    // Copies may start before a task's predecessors end, and so beat the graph.
    const double allowed = std::max(reached, occupancy.work() / run.graph.critical_time());
    text += ", " + factor_text(allowed) + " allowed by the program's order";
  }
  std::size_t queued = 0;
  for (const Queueing& device : queueing) queued += device.tasks.size();
  if (queued > 0) text += "; " + count_text(queued, "ready task") + " found all queues busy";
  return text;
}

std::vector<Summary::Figure> make_figures(const Run& run, std::span<const Queueing> queueing) {
  const Trace& trace = run.trace;
  std::vector<Summary::Figure> figures{
      {"Run", time_text(trace.duration()) + ", from the first construct to the last work"}};
  std::map<std::uint64_t, Index> by_number;
  for (Index at = 0; at < trace.devices.size(); ++at) by_number[trace.devices[at].number] = at;
  for (const auto& [number, at] : by_number) {
    const Microseconds busy = run.occupancy.busy(at);
    if (busy == 0) continue;
    std::string value =
        time_text(busy) + ", " + percent_text(busy, trace.duration()) + " of the run";
    if (!trace.devices[at].model.empty()) value += concat(" (", trace.devices[at].model, ')');
    figures.push_back({concat("Device ", number, " busy"), value});
  }
  if (run.occupancy.busy() > 0) figures.push_back({"Overlap", overlap_text(run, queueing)});
  return figures;
}

/// A task that calls just one library routine goes by that routine's name.
std::string_view work_name(const Run& run, const Task& task) {
  const Slice& first = run.slice(task.work[0]);
  const auto is_alike = [&](Index at) { return run.slice(at).name == first.name; };
  const bool is_one_routine =
      first.kind == Kind::library && std::all_of(task.work.begin(), task.work.end(), is_alike);
  return is_one_routine ? first.name : task.name;
}

Table critical_path_table(const Run& run, Places places) {
  struct Share {
    Microseconds time = 0;
    std::size_t tasks = 0;
  };
  std::map<std::pair<Index, std::string_view>, Share> by_line;
  for (const Index task : run.graph.critical_path()) {
    Share& share = by_line[{run.task(task).place, work_name(run, run.task(task))}];
    share.time += run.task(task).busy;
    ++share.tasks;
  }
  const Microseconds total = run.graph.critical_time();
  RowsByWeight rows;
  for (const auto& [line, share] : by_line) {
    rows.insert(
        {share.time,
         {time_text(share.time), percent_text(share.time, total), std::to_string(share.tasks),
          line.first == kUnknownPlace ? "-" : places[line.first], std::string(line.second)}});
  }
  return {"Critical path: " + time_text(total) + " of device work in " +
              count_text(run.graph.critical_path().size(), "task"),
          3,
          {"Time", "Share", "Tasks", "Line", "Work"},
          heaviest_first(std::move(rows))};
}

Table transfer_table(const Run& run, Places places) {
  constexpr std::array kDirections{"-", "to device", "from device", "on device", "fill"};
  struct Traffic {
    double bytes = 0;
    std::size_t copies = 0;

    void add(std::uint64_t more) {
      bytes += static_cast<double>(more);
      ++copies;
    }
  };
  Traffic total;
  // A routine has no line, and goes by its name.
  std::map<std::tuple<std::string_view, std::string_view, Direction>, Traffic> by_line;
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Slice& slice = run.slice(at);
    if (slice.kind != Kind::transfer || slice.continued) continue;
    std::string_view line = "-";
    if (const Index index = run.graph.task_of(at); index != kNone) {
      const Task& task = run.task(index);
      line = task.place != kUnknownPlace ? places[task.place] : task.name;
    }
    total.add(slice.bytes);
    if (slice.items.count == 0) by_line[{line, "", slice.direction}].add(slice.bytes);
    for (const Item& item : run.trace.items(slice)) {
      by_line[{line, item.variable, slice.direction}].add(item.bytes);
    }
  }
  RowsByWeight rows;
  for (const auto& [key, traffic] : by_line) {
    const auto& [line, variable, direction] = key;
    rows.insert({traffic.bytes,
                 {bytes_text(traffic.bytes), std::to_string(traffic.copies),
                  kDirections.at(static_cast<std::size_t>(direction)), std::string(line),
                  variable.empty() ? "-" : std::string(variable)}});
  }
  return {concat("Transfers: ", total.copies, ", with ", bytes_text(total.bytes)),
          2,
          {"Bytes", "Copies", "Direction", "Line", "Variable"},
          heaviest_first(std::move(rows))};
}

}  // namespace

Summary summarize(const Run& run, std::span<const Queueing> queueing,
                  std::span<const Finding> findings, double min_loss_percent) {
  const Trace& trace = run.trace;
  std::vector<std::string> places;
  places.reserve(run.labels.size());
  for (const trace::LabelText& label : run.labels) places.push_back(label.line);
  Summary summary;
  summary.title = trace.program.empty() ? "Report" : concat("Report on ", trace.program);
  if (trace.rank) summary.title += concat(", rank ", *trace.rank);
  summary.notes = make_notes(run, places);
  summary.parts = trace::parts_of(run.account);
  summary.account = trace::tables_of(run.account, run.labels);
  summary.figures = make_figures(run, queueing);
  summary.tables = {critical_path_table(run, places), transfer_table(run, places)};
  for (const Finding& finding : findings) summary.advice.push_back(advise(finding, trace, places));
  summary.without_findings =
      min_loss_percent > 0
          ? concat("No findings that cost ", min_loss_percent, "% of the run or more.")
          : "No findings.";
  return summary;
}

}  // namespace sluice::report
