// The words of `sluice check`.
#include <algorithm>
#include <array>
#include <map>

#include "cli/report/races.h"
#include "support/layout.h"
#include "support/text.h"

namespace sluice::report {
namespace {

using Texts = std::map<std::string_view, std::string_view>;

std::string_view text_for(const Texts& texts, std::string_view key) {
  const auto found = texts.find(key);
  return found != texts.end() ? found->second : key;
}

std::string_view verb_for(const Use& use) {
  return text_for({{"may_use", "may read"}, {"frees", "releases"}, {"uses", "reads and writes"}},
                  use.action);
}

std::string_view explain_doubt(std::string_view doubt) {
  return text_for(
      {{"other_task",
        "Another thread or task had waited for the first before the second began, so a lock or an "
        "atomic may order them."},
       {"foreign_wait",
        "An interop construct follows the first, so the program may have waited for it through "
        "that stream."},
       {"reference_count",
        "Whichever comes first maps the data, and whichever comes last copies it back, so the "
        "order may do no harm."},
       {"disturbed",
        "A library, MPI or another thread could use that memory meanwhile, so the change may not "
        "be the region's."},
       {"unread",
        "They change no byte in common, and a rerun without the one's changes gave the other the "
        "same "
        "results."},
       {"not_repeatable", "The region gives other results each time, which hides what it reads."},
       {"unchanged", "The region changed none of it, so it may not use it at all."},
       {"not_rerun",
        "The region was not run again, so what it reads is not known. That is never done where it "
        "could change the program's results."}},
      doubt);
}

std::string_view explain_note(std::string_view note) {
  return text_for(
      {{"forgotten",
        "There were too many unordered constructs to keep, so the oldest of the most frequent "
        "lines "
        "were not compared with later ones."},
       {"host_pointers",
        "Some deferred regions got pointers to host memory without a length. What they do there "
        "was not checked."},
       {"unchecked_tasks",
        "Deferred constructs in a task reduction, or in a task or team that gcc compiled, were not "
        "checked."},
       {"printed_again", "Regions that were run again may have printed their output again."}},
      note);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

void add_new(std::vector<std::string>& list, std::string text) {
  if (std::ranges::count(list, text) == 0) list.push_back(std::move(text));
}

/// "'u'", for the item `u[0:n]`.
std::string name_of(const Use& use, const Use& other) {
  const std::string& item = use.item.empty() ? other.item : use.item;
  if (item.empty()) return "unnamed data";
  return concat('\'', item.ends_with(']') ? item.substr(0, item.find('[')) : item, '\'');
}

/// `u[0]`, for the item `u[0:n]`. A dependence goes by the address, and `n` may be out of scope.
std::string first_element(const Use& use, const Use& other) {
  const std::string& item = use.item.empty() ? other.item : use.item;
  const std::size_t open = item.rfind('[');
  const std::size_t colon = item.find(':', open);
  if (colon == std::string::npos) return item.empty() ? "<the data>" : item;
  return item.substr(0, colon) + (colon == open + 1 ? "0]" : "]");
}

class Wording {
 public:
  explicit Wording(const Verdicts& verdicts) {
    std::vector<const Racer*> racers;
    for (const Race& race : verdicts.races)
      racers.insert(racers.end(), {&race.first, &race.second});
    for (const Racer& region : verdicts.failed_reruns) racers.push_back(&region);
    std::vector<Place> places;
    places.reserve(racers.size());
    for (const Racer* const racer : racers)
      places.push_back({racer->file, racer->function, racer->line});
    const std::vector<std::string> names = name_places(places);
    for (std::size_t at = 0; at < racers.size(); ++at) lines_[*racers[at]] = names[at];
  }

  [[nodiscard]] std::string describe(const Racer& racer) const {
    const bool is_routine = racer.construct.find('_') != std::string::npos;
    if (racer.construct.empty()) return "the host";
    if (is_routine) return racer.construct;
    return concat(racer.construct, racer.nowait ? " nowait" : "", " at ", lines_.at(racer));
  }

  void add_race(std::string& out, std::size_t number, const Race& race) const {
    std::vector<std::string> names;
    std::vector<std::string> doubts;
    for (const auto& [first, second, doubt] : race.variables) {
      add_new(names, name_of(first, second));
      if (!doubt.empty()) add_new(doubts, std::string(explain_doubt(doubt)));
    }
    out += '\n';
    add_paragraph(
        out, concat(number, ". "),
        concat(race.is_certain() ? "Certain" : "Possible", " race on ", joined(names, ", ")));
    add_paragraph(out, "   First:  ", describe(race.first) + ' ' + deeds(race, true));
    add_paragraph(out, "   Second: ", describe(race.second) + ' ' + deeds(race, false));
    if (race.ended_program) {
      add_paragraph(out, "   Why:    ",
                    "The region crashed or hung when it was run as if the two had come in the "
                    "other order. That ended the program, and the rest of it was not checked.");
    }
    if (!doubts.empty()) add_paragraph(out, "   Doubt:  ", joined(doubts, " "));
    add_paragraph(out, "   Remedy: ", remedy(race));
  }

 private:
  /// "writes 'a', 'b' and reads 'c'".
  static std::string deeds(const Race& race, bool of_first) {
    std::map<std::string_view, std::vector<std::string>, std::greater<>> by_verb;
    for (const auto& [first, second, doubt] : race.variables) {
      const Use& own = of_first ? first : second;
      const bool is_host = !of_first && race.second.construct.empty();
      const std::string_view by_host = own.action == "frees" ? "frees" : "changes";
      add_new(by_verb[is_host ? by_host : verb_for(own)], name_of(own, of_first ? second : first));
    }
    std::vector<std::string> parts;
    parts.reserve(by_verb.size());
    for (const auto& [verb, names] : by_verb)
      parts.push_back(concat(verb, ' ', joined(names, ", ")));
    const bool is_early = !of_first && race.second.construct.empty();
    return joined(parts, " and ") + (is_early ? " before it has waited for that copy" : "");
  }

  /// The clauses that one of the two lacks, or both if they are one line.
  static std::string clauses(const Race& race, bool of_first) {
    std::map<std::string, bool> writes;  // By item.
    std::vector<std::string> order;
    const auto add = [&](const Use& use, const Use& other) {
      if (use.has_clause && !other.has_clause && race.are_siblings) return;
      const std::string item = first_element(use, other);
      writes[item] |= use.action != "reads" && use.action != "may_use";
      add_new(order, item);
    };
    for (const auto& [first, second, doubt] : race.variables) {
      if (of_first || race.first == race.second) add(first, second);
      if (!of_first || race.first == race.second) add(second, first);
    }
    std::vector<std::string> list;
    for (const bool is_written : {true, false}) {
      std::vector<std::string> items;
      std::ranges::copy_if(order, std::back_inserter(items),
                           [&](const std::string& item) { return writes[item] == is_written; });
      if (!items.empty())
        list.push_back(
            concat("depend(", is_written ? "inout" : "in", ": ", joined(items, ", "), ')'));
    }
    return joined(list, " ");
  }

  /// A blocking routine, and the end of `target data`, can have no depend clause.
  static bool takes_clauses(const Racer& racer) {
    return racer.nowait || racer.construct == "target" || racer.construct == "target update";
  }

  [[nodiscard]] std::string remedy(const Race& race) const {
    const auto& [first, second, are_siblings, ended_program, variables] = race;
    if (second.construct.empty()) {
      return concat("Put a taskwait before the host's code. To wait for nothing else, add ",
                    clauses(race, true), " to the construct, and give the taskwait ",
                    clauses(race, false), '.');
    }
    if (!are_siblings) {
      return concat(
          "A depend clause orders only the tasks of one parent, and these two have different "
          "parents. Order those with a barrier, or give the first ",
          clauses(race, true), " and the second ", clauses(race, false), '.',
          first.nowait ? " The first also needs a taskwait before its parent ends." : "");
    }
    if (!takes_clauses(first)) return "Create the second only after " + describe(first) + '.';
    if (!takes_clauses(second)) {
      if (!second.construct.ends_with("exit data"))
        return "Put a taskwait before " + describe(second) + '.';
      return concat(
          "Put a taskwait before the data is unmapped. For target data, that is at the end "
          "of the block that begins at ",
          lines_.at(second), '.');
    }
    std::vector<std::string> steps;
    const auto add_step = [&](const Racer& racer, bool is_first) {
      const std::string lacking = clauses(race, is_first);
      if (lacking.empty()) return;
      if (racer.construct.find('_') != std::string::npos) {
        steps.push_back(concat("give ", racer.construct, " a depend object with ", lacking));
      } else {
        steps.push_back(concat("add ", lacking, " at ", lines_.at(racer)));
      }
    };
    add_step(first, true);
    if (first != second) add_step(second, false);
    std::string text = joined(steps, ", and ") + '.';
    text[0] = static_cast<char>(std::toupper(text[0]));
    const bool both_update = std::ranges::all_of(variables, [](const Race::Variable& each) {
      return each.first.is_kernel && each.second.is_kernel && each.doubt.empty() &&
             each.first.action == "writes" && each.second.action == "writes";
    });
    if (both_update) text += " If both only update it with atomics, write inoutset for inout.";
    return text;
  }

  std::map<Racer, std::string> lines_;
};

bool lacks_lines(const Race& race) {
  return std::ranges::any_of(std::array{&race.first, &race.second}, [](const Racer* racer) {
    return racer->construct.starts_with("target") && racer->file.empty();
  });
}

std::string headline(const Verdicts& verdicts) {
  const std::size_t certain = verdicts.certain();
  const std::size_t possible = verdicts.races.size() - certain;
  std::string text = certain > 0 ? count_text(certain, "certain race") : "no certain race";
  text += possible > 0 ? " and " + count_text(possible, "possible race") : "";
  if (verdicts.races.empty()) text = "no race";
  if (verdicts.finished_processes < verdicts.processes)
    return text + " until the program ended early";
  return concat(text, " in ", count_text(verdicts.constructs, "construct"), ", ", verdicts.deferred,
                " of them deferred");
}

}  // namespace

std::string to_text(const Verdicts& verdicts) {
  if (verdicts.processes == 0)
    return "sluice check: nothing was checked, since no process had offload code that used "
           "Sluice\n";
  const Wording wording(verdicts);
  std::string out = concat("sluice check: ", headline(verdicts), '\n');
  for (std::size_t at = 0; at < verdicts.races.size(); ++at)
    wording.add_race(out, at + 1, verdicts.races[at]);
  std::vector<std::string> notes;
  notes.reserve(verdicts.reasons_to_stop.size());
  for (const std::string& reason : verdicts.reasons_to_stop)
    notes.push_back(concat("The check stopped early, since ", reason, '.'));
  for (const Racer& region : verdicts.failed_reruns) {
    notes.push_back(concat("The program ended while the ", wording.describe(region),
                           " was run again. Use --no-reruns to check the rest of it."));
  }
  for (const std::string& note : verdicts.notes) notes.emplace_back(explain_note(note));
  if (std::ranges::any_of(verdicts.races, lacks_lines))
    notes.emplace_back("Compile with -gline-tables-only or -g to see all lines and variables.");
  if (!notes.empty()) out += '\n';
  for (const std::string& note : notes) add_paragraph(out, "Note: ", note);
  return out;
}

}  // namespace sluice::report
