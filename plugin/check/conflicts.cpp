#include "check/conflicts.h"

#include <bit>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

namespace sluice::check {
namespace {

using Kind = Access::Kind;

/// Changes by one line to a block that a kernel can reach, and which it may have read.
struct Suspicion {
  Party reader;
  Party writer;
  const Rerun* rerun;                       // The reader's.
  std::vector<const Change*> changes = {};  // The latest first.
};

struct RerunCounts {
  std::map<std::tuple<const Line*, const Line*, const char*>, std::size_t>
      by_pair;  // Needs the turn.
};

/// Each of the first few times that a suspicion comes up, and then ever more rarely.
bool is_due(const Suspicion& suspicion) {
  constexpr std::size_t kFirstFew = 4;
  const std::size_t times =
      ++immortal<RerunCounts>()
            .by_pair[{suspicion.reader.record->line, suspicion.writer.record->line,
                      suspicion.reader.access->variable}];
  return times <= kFirstFew || std::has_single_bit(times);
}

/// The program has said that the two may run at once, although both write.
bool share_set(const Record& one, const Record& other) {
  return std::ranges::any_of(one.origin.clauses, [&](const Clause& clause) {
    return clause.type == Clause::Type::set && std::ranges::count(other.origin.clauses, clause) > 0;
  });
}

Action action_of(const Access& access) {
  switch (access.kind) {
    case Kind::source:
      return Action::reads;
    case Kind::destination:
      return Action::writes;
    case Kind::release:
      return Action::frees;
    case Kind::kernel:
      break;
  }
  return access.change.empty() ? Action::may_use : Action::writes;
}

Doubt doubt_after(Rerun::Outcome outcome) {
  if (outcome == Rerun::Outcome::differs || outcome == Rerun::Outcome::overwrites)
    return Doubt::none;
  if (outcome == Rerun::Outcome::same) return Doubt::unread;
  return outcome == Rerun::Outcome::impossible ? Doubt::not_rerun : Doubt::not_repeatable;
}

class Comparison {
 public:
  explicit Comparison(const Record& own) : own_rerun_(own.rerun.get()) {}

  void add(const Rival& rival, const Party& earlier, const Party& later) {
    Doubt doubt = rival.doubt;
    const Access& a = *earlier.access;
    const Access& b = *later.access;
    if (a.space != b.space || !a.rows.overlaps(b.rows.begin, b.rows.end())) return;
    const bool is_freed = a.block && a.block->kind == Block::Kind::allocation &&
                          a.block->is_removed.load(std::memory_order_relaxed);
    if (is_freed && a.block != b.block) return;
    if (is_settled(earlier, later)) return settled_.add(earlier.record->tick);
    // Had the two overlapped, they would have shared one mapping, and that step would not exist.
    if (a.space >= 0 && (a.is_mapping_step || b.is_mapping_step) && a.block != b.block) return;
    if (a.is_mapping_step && b.is_mapping_step && a.space == kHost && a.block && b.block &&
        a.block->device == b.block->device) {
      if (a.is_round_trip && b.is_round_trip && a.rows == b.rows) return;
      if (!earlier.record->is_region || !later.record->is_region) doubt = Doubt::reference_count;
    }
    if (a.kind == Kind::kernel && b.kind == Kind::kernel && !a.change.empty() &&
        !b.change.empty() && share_set(*earlier.record, *later.record)) {
      return;
    }
    if (a.is_mapping_step && a.kind == Kind::destination && b.would_copy_in)
      doubt = Doubt::reference_count;
    add_one_way(earlier, later, own_rerun_, doubt);
    add_one_way(later, earlier, rival.rerun.get(), doubt);
  }

  Past finish() && {
    for (const auto& [key, suspicion] : suspicions_) {
      if (!verdicts::is_certain(suspicion.reader, suspicion.writer)) test(suspicion);
    }
    return std::move(settled_);
  }

 private:
  // Thousands of rivals may be of one line, so each question about a pair of lines is asked once.
  using Question = std::tuple<const Line*, const char*, const Line*, const char*, Doubt>;

  static Question about(const Party& one, const Party& other, Doubt doubt) {
    return {one.record->line, one.access->variable, other.record->line, other.access->variable,
            doubt};
  }

  bool is_settled(const Party& earlier, const Party& later) {
    const auto [at, is_new] = was_certain_.try_emplace(about(earlier, later, Doubt::none));
    if (is_new) at->second = verdicts::is_certain(earlier, later);
    return at->second;
  }

  /// `rerun` is the other's.
  void add_one_way(const Party& writer, const Party& other, const Rerun* rerun, Doubt doubt) {
    const Access& written = *writer.access;
    const Access& used = *other.access;
    if (written.kind == Kind::release) {
      if (other.action != Action::may_use) return report(writer, other, doubt);
      if (used.is_argument) report(writer, other, doubt != Doubt::none ? doubt : Doubt::unchanged);
      return;
    }
    if (used.kind == Kind::release || !written.change.is_in(used.rows)) return;
    if (written.is_disturbed || used.is_disturbed) doubt = Doubt::disturbed;
    if (used.kind != Kind::kernel || used.change.overlaps(written.change))
      return report(writer, other, doubt);
    const Party reader{other.record, other.access, Action::may_use};
    if (doubt == Doubt::none && rerun == nullptr) {
      report(writer, reader, Doubt::not_rerun);
    } else if (doubt == Doubt::none) {
      suspicions_
          .try_emplace({other.record->tick, &used, writer.record->line}, reader, writer, rerun)
          .first->second.changes.push_back(&written.change);
    } else if (used.is_argument) {
      report(writer, reader, doubt);
    }
  }

  void report(const Party& one, const Party& other, Doubt doubt) {
    if (reported_.insert(about(one, other, doubt)).second) verdicts::race(one, other, doubt);
    if (doubt == Doubt::none) settled_.add(std::min(one.record->tick, other.record->tick));
  }

  void test(const Suspicion& suspicion) {
    const auto& [reader, writer, rerun, changes] = suspicion;
    if (!is_due(suspicion)) return;
    Party user{reader.record, reader.access,
               reader.access->change.empty() ? Action::reads : Action::uses};
    const auto announce = [&](bool is_toggled) {
      verdicts::rerun_begins(user, suspicion.writer, is_toggled);
    };
    if (rerun->may_print()) verdicts::note(Note::printed_again);
    const Rerun::Outcome outcome = rerun->without(changes, *reader.access->block, announce);
    verdicts::rerun_ended();
    if (outcome == Rerun::Outcome::overwrites) user.action = Action::writes;
    // Every kernel has a way to every variable, so that alone is no cause for suspicion.
    if (outcome == Rerun::Outcome::same && !reader.access->is_argument) return;
    const Doubt doubt = doubt_after(outcome);
    report(writer, doubt == Doubt::none ? user : reader, doubt);
  }

  std::map<std::tuple<Tick, const Access*, const Line*>, Suspicion> suspicions_;
  const Rerun* const own_rerun_;
  std::map<Question, bool> was_certain_;
  std::set<Question> reported_;
  Past settled_;
};

}  // namespace

Past report_conflicts(const Record& record, std::span<const Rival> rivals) {
  Comparison comparison(record);
  for (const Rival& rival : rivals | std::views::reverse) {
    const Record* const earlier = rival.record.get();
    for (const Access& theirs : earlier->accesses) {
      for (const Access& own : record.accesses) {
        comparison.add(rival, {earlier, &theirs, action_of(theirs)},
                       {&record, &own, action_of(own)});
      }
    }
  }
  return std::move(comparison).finish();
}

}  // namespace sluice::check
