#include "cli/report/races.h"

#include <algorithm>
#include <map>
#include <optional>

#include "cli/report/event.h"

namespace sluice::report {
namespace {

Racer read_racer(const Fields& fields) {
  return {printable(fields.text("construct")), printable(fields.text("file")),
          printable(fields.text("function")), fields.whole("line"), fields.flag("nowait")};
}

Use read_use(const Fields& fields) {
  return {printable(fields.text("action")), printable(fields.text("item")),
          fields.flag("has_clause"), fields.flag("kernel")};
}

Race read_race(const Fields& entry) {
  const Fields first = entry.object("first");
  const Fields second = entry.object("second");
  return {.first = read_racer(first),
          .second = read_racer(second),
          .are_siblings = entry.flag("siblings"),
          .variables = {{read_use(first), read_use(second), std::string(entry.text("doubt"))}}};
}

class RaceList {
 public:
  /// `race` has one variable.
  void add(Race race) {
    const auto [at, is_new] =
        by_lines_.try_emplace(std::minmax(race.first, race.second), races_.size());
    if (is_new) return races_.push_back(std::move(race));
    Race& known = races_[at->second];
    if (race.is_certain() != known.is_certain()) {
      if (race.is_certain()) known = std::move(race);
      return;
    }
    known.ended_program |= race.ended_program;
    Race::Variable& variable = race.variables.front();
    if (race.first != known.first) std::swap(variable.first, variable.second);
    const auto same = std::ranges::find_if(known.variables, [&](const Race::Variable& each) {
      return each.first.item == variable.first.item && each.second.item == variable.second.item;
    });
    if (same == known.variables.end()) {
      known.variables.push_back(std::move(variable));
    } else if (same->doubt == "not_rerun") {
      *same = std::move(variable);  // Any other doubt says more.
    }
  }

  std::vector<Race> finish() && {
    std::vector<Race> certain_first;
    std::ranges::copy_if(races_, std::back_inserter(certain_first), &Race::is_certain);
    std::ranges::remove_copy_if(races_, std::back_inserter(certain_first), &Race::is_certain);
    return certain_first;
  }

 private:
  std::vector<Race> races_;
  std::map<std::pair<Racer, Racer>, std::size_t> by_lines_;
};

struct OpenRerun {
  Race race;
  Racer region;
  bool is_toggled;
};

void add_if_new(std::vector<std::string>& list, std::string_view text) {
  if (std::ranges::count(list, printable(text)) == 0) list.push_back(printable(text));
}

}  // namespace

std::size_t Verdicts::certain() const {
  return static_cast<std::size_t>(std::ranges::count_if(races, &Race::is_certain));
}

Verdicts read_verdicts(std::istream& text) {
  Verdicts verdicts;
  RaceList races;
  std::map<std::uint64_t, OpenRerun> reruns;  // By process.
  // The list never gets its end.
  static_cast<void>(read_events(text, [&](const Fields& entry) {
    const std::string_view kind = entry.text("kind");
    const std::uint64_t process = entry.whole("process");
    if (kind == "start") ++verdicts.processes;
    if (kind == "race") races.add(read_race(entry));
    if (kind == "note") add_if_new(verdicts.notes, entry.text("note"));
    if (kind == "stopped") add_if_new(verdicts.reasons_to_stop, entry.text("reason"));
    if (kind == "rerun_ended") reruns.erase(process);
    if (kind == "rerun") {
      reruns.insert_or_assign(
          process,
          OpenRerun{read_race(entry), read_racer(entry.object("region")), entry.flag("toggled")});
    }
    if (kind == "totals") {
      ++verdicts.finished_processes;
      verdicts.constructs += entry.whole("constructs");
      verdicts.deferred += entry.whole("deferred");
    }
  }));
  for (auto& [process, rerun] : reruns) {
    rerun.race.ended_program = rerun.is_toggled;
    if (!rerun.is_toggled) {
      rerun.race.variables.front().doubt = "not_repeatable";
      verdicts.failed_reruns.push_back(rerun.region);
    }
    races.add(std::move(rerun.race));
  }
  verdicts.races = std::move(races).finish();
  return verdicts;
}

}  // namespace sluice::report
