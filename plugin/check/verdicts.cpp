#include "check/verdicts.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <system_error>

#include "check/record.h"
#include "support/options.h"
#include "trace/source.h"

namespace sluice::check {
namespace {

using trace::Members;

// In the order of their enumerations.
constexpr std::array kActions{"may_use", "reads", "writes", "uses", "frees"};
constexpr std::array kDoubts{"",          "other_task", "foreign_wait",   "reference_count",
                             "disturbed", "unread",     "not_repeatable", "not_rerun",
                             "unchanged"};
constexpr std::array kNotes{"forgotten", "host_pointers", "unchecked_tasks", "printed_again"};

/// The two lines, each with its name for the variable.
using Pair = std::pair<std::pair<const Line*, const char*>, std::pair<const Line*, const char*>>;

struct Written {
  std::mutex mutex;  // Guards all that follows.
  std::map<std::string, Line> lines;
  std::set<std::string> entries;
  std::set<Pair> certain;
  std::size_t constructs = 0;
  std::size_t deferred = 0;
};

Pair pair_of(const Party& one, const Party& other) {
  const std::pair first(one.record->line, one.access->variable);
  const std::pair second(other.record->line, other.access->variable);
  return std::minmax(first, second);
}

// The file is opened each time, since a program may close descriptors that it does not know.
void append(const Members& entry) {
  const std::string text =
      Members(entry).number("process", static_cast<unsigned>(getpid())).braced() + ",\n";
  const int file = open(options().check_file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const bool is_written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  const int cause = errno;
  if (file >= 0) close(file);
  if (is_written) return;
  throw Error("SLUICE_CHECK_FILE: cannot write ", options().check_file, ": ",
              std::generic_category().message(cause),
              "; `sluice check` sets this variable, and has to run on the same machine");
}

void append_once(const Members& entry) {
  auto& written = immortal<Written>();
  const std::lock_guard lock(written.mutex);
  if (written.entries.insert(entry.braced()).second) append(entry);
}

/// Whether it has a depend clause that would do, if the other had one too.
bool has_clause(const Party& party) {
  const Access& access = *party.access;
  return std::ranges::any_of(party.record->origin.clauses, [&](const Clause& clause) {
    const bool is_enough = clause.type == Clause::Type::out || party.action == Action::reads ||
                           party.action == Action::may_use;
    return is_enough && clause.address == (access.block ? access.block->begin : access.rows.begin);
  });
}

Members describe(const Party& party) {
  Members members = *party.record->line;
  members.text("action", kActions.at(static_cast<std::size_t>(party.action)));
  members.text("item", party.access->variable).flag("has_clause", has_clause(party));
  members.flag("kernel", party.access->kind == Access::Kind::kernel);
  return members;
}

Members describe(const char* kind, const Party& one, const Party& other) {
  const bool is_first = one.record->origin.made < other.record->origin.made;
  Members members;
  members.text("kind", kind).object("first", describe(is_first ? one : other));
  members.object("second", describe(is_first ? other : one));
  members.flag("siblings", one.record->origin.parent == other.record->origin.parent);
  return members;
}

}  // namespace

const Line* line_of(const Site& site, bool is_nowait) {
  Line line = trace::source_of(site).position;
  line.text("construct", site.construct).flag("nowait", is_nowait);
  auto& written = immortal<Written>();
  const std::lock_guard lock(written.mutex);
  return &written.lines.try_emplace(line.braced(), line).first->second;
}

void verdicts::start() { append_once(Members().text("kind", "start")); }

bool verdicts::is_certain(const Party& one, const Party& other) {
  auto& written = immortal<Written>();
  const std::lock_guard lock(written.mutex);
  return written.certain.contains(pair_of(one, other));
}

void verdicts::race(const Party& one, const Party& other, Doubt doubt) {
  append_once(
      describe("race", one, other).text("doubt", kDoubts.at(static_cast<std::size_t>(doubt))));
  if (doubt != Doubt::none) return;
  auto& written = immortal<Written>();
  const std::lock_guard lock(written.mutex);
  written.certain.insert(pair_of(one, other));
}

void verdicts::host_race(const Party& copy, Action by_host) {
  const Members host = Members().text("action", kActions.at(static_cast<std::size_t>(by_host)));
  append_once(
      Members().text("kind", "race").object("first", describe(copy)).object("second", host));
}

void verdicts::rerun_begins(const Party& reader, const Party& writer, bool is_toggled) {
  append(describe("rerun", reader, writer)
             .object("region", describe(reader))
             .flag("toggled", is_toggled));
}

void verdicts::rerun_ended() { append(Members().text("kind", "rerun_ended")); }

void verdicts::note(Note note) {
  append_once(
      Members().text("kind", "note").text("note", kNotes.at(static_cast<std::size_t>(note))));
}

void verdicts::stopped(std::string_view reason) {
  append_once(Members().text("kind", "stopped").text("reason", reason));
}

void verdicts::count(bool is_deferred) {
  auto& written = immortal<Written>();
  const std::lock_guard lock(written.mutex);
  ++written.constructs;
  if (is_deferred) ++written.deferred;
}

void verdicts::totals() {
  auto& written = immortal<Written>();
  const std::lock_guard lock(written.mutex);
  Members entry;
  entry.text("kind", "totals").number("constructs", written.constructs);
  append(entry.number("deferred", written.deferred));
}

}  // namespace sluice::check
