#include "trace/account_tables.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace sluice::trace {
namespace {

Microseconds whole_of(const Account& account) {
  const auto& [kernels, copies, launches, start, host] = account.totals();
  return kernels + copies + launches + start + host;
}

std::string line_of(Label label, std::span<const LabelText> labels) {
  if (label == kStartLabel) return "the start";
  return label == kExitLabel ? "the exit" : labels[label].line;
}

Table host_work_table(const Account& account, std::span<const LabelText> labels) {
  RowsByWeight rows;
  const Microseconds whole = whole_of(account);
  Microseconds rest = 0;
  for (const auto& [lines, work] : account.host_work()) {
    if (work.time < whole / 1000) {
      rest += work.time;
      continue;
    }
    rows.insert({work.time,
                 {time_text(work.time), percent_text(work.time, whole), std::to_string(work.gaps),
                  line_of(lines.first, labels), line_of(lines.second, labels)}});
  }
  if (!rows.empty() && rest > 0)
    rows.insert({0, {time_text(rest), percent_text(rest, whole), "-", "other lines", "-"}});
  return {"Host work: " + time_text(account.totals().host) + " in which no device was busy",
          3,
          {"Time", "Share", "Times", "After", "Before"},
          heaviest_first(std::move(rows))};
}

std::string range_text(std::uint64_t least, std::uint64_t most) {
  return least == most ? concat(least) : concat(least, "..", most);
}

Table kernel_table(const Account& account, std::span<const LabelText> labels) {
  const bool has_grid = std::ranges::any_of(
      account.kernels(), [](const auto& each) { return each.second.most.teams > 0; });
  RowsByWeight rows;
  Microseconds time = 0;
  std::size_t calls = 0;
  for (const auto& [label, kernel] : account.kernels()) {
    time += kernel.time;
    calls += kernel.calls;
    Table::Row row{time_text(kernel.time), std::to_string(kernel.calls),
                   time_text(kernel.time / static_cast<double>(kernel.calls))};
    if (has_grid) {
      row.push_back(range_text(kernel.least.teams, kernel.most.teams) + " x " +
                    range_text(kernel.least.threads, kernel.most.threads));
      row.push_back(kernel.most.registers > 0 ? std::to_string(kernel.most.registers) : "-");
      row.push_back(kernel.occupied_time > 0 ? percent_text(kernel.occupied_time, kernel.time)
                                             : "-");
    }
    row.push_back(labels[label].line);
    row.emplace_back(labels[label].function.empty() ? "-"
                                                    : without_parameters(labels[label].function));
    rows.insert({kernel.time, std::move(row)});
  }
  Table::Row heading{"Time", "Calls", "Mean"};
  if (has_grid) heading.insert(heading.end(), {"Teams x threads", "Registers", "Occupancy"});
  const std::size_t numbers = heading.size();
  heading.insert(heading.end(), {"Line", "Function"});
  return {"Kernels: " + time_text(time) + " in " + count_text(calls, "call"), numbers,
          std::move(heading), heaviest_first(std::move(rows))};
}

}  // namespace

std::vector<AccountPart> parts_of(const Account& account) {
  const Account::Totals& totals = account.totals();
  std::vector<AccountPart> parts{{"Kernels", totals.kernels, ""},
                                 {"Copies", totals.copies, ""},
                                 {"Waiting for launches", totals.launches, ""},
                                 {"Start-up", totals.start, ""},
                                 {"Host work", totals.host, ""}};
  const Microseconds whole = whole_of(account);
  if (whole <= 0) return {};
  // Rounding the running sum, and not each share, makes the shares add up.
  Microseconds sum = 0;
  long shown = 0;
  for (AccountPart& part : parts) {
    sum += part.time;
    const long tenths = std::lround(1000 * sum / whole) - shown;
    shown += tenths;
    part.share = concat(tenths / 10, '.', tenths % 10, '%');
  }
  return parts;
}

std::vector<Table> tables_of(const Account& account, std::span<const LabelText> labels) {
  Table parts{"Where the time went: " + time_text(whole_of(account)) + " in all",
              2,
              {"Time", "Share", "Use"},
              {}};
  for (const auto& [name, time, share] : parts_of(account))
    parts.rows.push_back({time_text(time), share, name});
  return {std::move(parts), host_work_table(account, labels), kernel_table(account, labels)};
}

std::string note_on_events(std::string_view reason) {
  return concat("Kernels were timed with events (", reason,
                "). That slows small regions and rules out replay, so the waits for launches are "
                "longer than without a trace.");
}

}  // namespace sluice::trace
