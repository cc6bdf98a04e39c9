#include "check/history.h"

#include <unistd.h>

#include <ranges>
#include <unordered_map>

namespace sluice::check {
namespace {

constexpr std::size_t kMostRecords = 2048;
constexpr std::size_t kMostRerunsOfLine = 8;  // Each may keep device memory that has been unmapped.

/// Whether whatever races with `earlier` also races with `later`, as far as their data goes.
bool stands_for(const Record& later, const Record& earlier) {
  return later.line == earlier.line &&
         std::ranges::equal(later.accesses, earlier.accesses, [](const Access& a, const Access& b) {
           return a.kind == b.kind && a.space == b.space && a.rows == b.rows &&
                  a.change.spans(b.change);
         });
}

std::size_t kept_bytes(const Record& record) {
  std::size_t bytes = record.rerun ? record.rerun->kept_bytes() : 0;
  for (const Access& access : record.accesses) bytes += access.change.kept_bytes();
  return bytes;
}

}  // namespace

std::size_t memory_budget() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 4;
}

void History::merge(Past& into, const Past& from) const {
  into.add(from);
  if (into.constructs().size() > 2 * records_.size())
    into.remove_if([this](Tick construct) { return !records_.contains(construct); });
}

void History::note_alive(Node& task) {
  if (!std::exchange(task.is_alive_, true)) ++tasks_;
}

void History::note_host_task(Node& task) {
  ++host_tasks_;
  note_wait(task.past_);
}

void History::note_ended(Node& task) {
  if (!std::exchange(task.is_alive_, false)) return;
  --tasks_;
  if (task.code_ == Node::Code::host) --host_tasks_;
}

void History::note_wait(const Past& past) {
  const Tick now = tick();
  for (const Tick construct : past.constructs()) {
    const auto found = records_.find(construct);
    if (found != records_.end() && found->second->waited_for == 0) found->second->waited_for = now;
  }
  end_watches_if([&](const Record& record, const Watch&) { return past.has(record.tick); });
}

const Past& History::note_foreign_work(const Past& past) {
  for (const Tick construct : past.constructs()) {
    if (const auto found = records_.find(construct); found != records_.end())
      found->second->precedes_foreign_work = true;
  }
  end_watches_if([&](const Record& record, const Watch&) { return past.has(record.tick); });
  merge(foreign_work_, past);
  return foreign_work_;
}

void History::forget_if_alone(const Past& past) {
  if (tasks_ == 0) std::erase_if(records_, [&](const auto& each) { return past.has(each.first); });
}

bool History::open(Node& task, Record& record) {
  record.tick = tick();
  record.origin = task.origin_;
  for (const auto& each : watched_) {
    if (std::ranges::count(task.suspended_, each->tick) == 0) continue;
    for (Watch& watch : each->watches) --watch.suspensions;
  }
  task.suspended_.clear();
  if (task.code_ == Node::Code::host) {
    record.origin.parent = std::exchange(record.origin.made, record.tick);
    record.origin.clauses = std::exchange(task.awaited_, {});
    task.past_.note_host_code(record.tick);
  } else {
    task.code_ = Node::Code::device;
  }
  return task.is_checked_ && !has_stopped_ && (tasks_ > 0 || !records_.empty());
}

std::vector<Rival> History::rivals_of(const Node& task, const Record& record,
                                      const Past& excused) const {
  std::vector<Rival> rivals;
  for (const auto& [construct, earlier] : records_) {
    if (task.past_.has(construct) || excused.has(construct)) continue;
    if (!earlier->origin.is_deferred && !record.origin.is_deferred) continue;
    const bool has_ended =
        earlier->waited_for != 0 && earlier->waited_for < task.past_.host_code_until();
    // Threads of the program's own have no other way to be in order.
    if (has_ended && earlier->origin.initial_task != record.origin.initial_task) continue;
    const Doubt doubt = earlier->precedes_foreign_work ? Doubt::foreign_wait : Doubt::none;
    rivals.push_back({earlier, earlier->rerun, has_ended ? Doubt::other_task : doubt});
  }
  return rivals;
}

void History::add(Node& task, const std::shared_ptr<Record>& record, const Past& settled) {
  if (record->accesses.empty()) return;
  std::erase_if(records_, [&](const auto& each) {
    const auto& [construct, earlier] = each;
    return (task.past_.has(construct) || settled.has(construct)) && stands_for(*record, *earlier);
  });
  if (has_stopped_) return;
  std::size_t reruns = 1;
  for (const auto& [construct, earlier] : records_ | std::views::reverse) {
    if (earlier->line == record->line && earlier->rerun && ++reruns > kMostRerunsOfLine)
      earlier->rerun.reset();
  }
  records_.emplace(record->tick, record);
  if (!record->watches.empty()) watched_.push_back(record);
  Past own;
  own.add(record->tick);
  merge(task.past_, own);
  if (task.code_ == Node::Code::host) {
    record->waited_for = tick();
    forget_if_alone(task.past_);
  }
  make_room();
}

// The line with the most records loses its oldest, so that a rare line is not crowded out.
void History::make_room() {
  std::size_t bytes = 0;
  for (const auto& [construct, record] : records_) bytes += kept_bytes(*record);
  while (records_.size() > kMostRecords || (bytes > memory_budget() && records_.size() > 1)) {
    std::unordered_map<const Line*, std::size_t> by_line;
    for (const auto& [construct, record] : records_) ++by_line[record->line];
    const Line* const line =
        std::ranges::max_element(by_line, {}, [](const auto& each) { return each.second; })->first;
    const auto oldest =
        std::ranges::find(records_, line, [](const auto& each) { return each.second->line; });
    bytes -= kept_bytes(*oldest->second);
    std::erase(watched_, oldest->second);
    records_.erase(oldest);
    verdicts::note(Note::forgotten);
  }
}

void History::stop() {
  has_stopped_ = true;
  records_.clear();
  watched_.clear();
}

void History::drop_reruns() {
  for (const auto& [construct, record] : records_) record->rerun.reset();
}

template <class Predicate>
void History::end_watches_if(const Predicate& ends) {
  std::erase_if(watched_, [&](const std::shared_ptr<Record>& record) {
    std::erase_if(record->watches, [&](Watch& watch) {
      if (!ends(*record, watch)) return false;
      watch.verify(*record);
      return true;
    });
    return record->watches.empty();
  });
}

void History::end_watches(const Rows& rows, bool writes) {
  end_watches_if([&](const Record& record, const Watch& watch) {
    const Rows& watched = record.accesses[watch.access].rows;
    return writes ? watched.overlaps(rows.begin, rows.end()) : watched == rows;
  });
}

void History::end_watches(const Node& task) {
  end_watches_if([&](const Record& record, const Watch&) { return task.past_.has(record.tick); });
}

std::vector<Tick> History::suspend_watches(const Past& past) {
  std::vector<Tick> constructs;
  for (const auto& record : watched_) {
    if (!past.has(record->tick)) continue;
    constructs.push_back(record->tick);
    for (Watch& watch : record->watches) {
      watch.verify(*record);
      ++watch.suspensions;
    }
  }
  return constructs;
}

void History::note_free(Address begin, std::size_t bytes) {
  end_watches_if([&](const Record& record, Watch& watch) {
    if (!record.accesses[watch.access].rows.overlaps(begin, begin + bytes)) return false;
    watch.is_freed = true;
    return true;
  });
  // Whatever is allocated there next is other data.
  std::erase_if(records_, [&](const auto& each) {
    return each.second->waited_for != 0 &&
           std::ranges::any_of(each.second->accesses, [&](const Access& access) {
             return access.rows.overlaps(begin, begin + bytes);
           });
  });
}

}  // namespace sluice::check
