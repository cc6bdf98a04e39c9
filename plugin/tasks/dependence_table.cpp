#include "tasks/dependence_table.h"

#include <algorithm>

namespace sluice {
namespace {

using Type = Dependence::Type;

constexpr std::size_t kFewHistories = 256;

// The check needs the edges from complete tasks too.
bool is_spent(const std::shared_ptr<Task>& task) {
  return task->known_complete() && !task->checked();
}

bool is_all_memory(const Dependence& dependence) {
  return dependence.type == Type::all_memory || dependence.address == ~Address{0};
}

/// libomp keeps host tasks of a mutexinoutset apart by a lock. A device task outlives the call that
/// starts it, so it can only take its turn in order of creation.
Type effective_type(Type type, bool libomp_runs_it) {
  const bool is_set =
      type == Type::in || type == Type::inoutset || (type == Type::mutexinoutset && libomp_runs_it);
  return is_set ? type : Type::out;
}

void tell_check(const Task& task, Dependences dependences) {
  using Clause = check::Clause;
  std::vector<Clause> clauses;
  for (const auto& [address, bytes, type] : dependences) {
    const Clause::Type writing = type == Type::inoutset ? Clause::Type::set : Clause::Type::out;
    clauses.push_back({address, type == Type::in ? Clause::Type::in : writing});
  }
  task.checked()->set_clauses(std::move(clauses));
}

void add_edge(Task& task, const std::shared_ptr<Task>& predecessor) {
  task.order().follow(predecessor->order());
  task.follow(predecessor);
}

void follow_all(Task& task, const Task::List& predecessors) {
  for (const auto& predecessor : predecessors) add_edge(task, predecessor);
}

}  // namespace

void DependenceTable::add(const std::shared_ptr<Task>& task, Dependences dependences) {
  if (!dependences.empty()) start_order(task->order(), dependences);
  if (task->checked()) tell_check(*task, dependences);
  if (std::ranges::any_of(dependences, is_all_memory)) {
    find_predecessors(*task, dependences);
    histories_.clear();
    last_all_memory_ = task;
    return;
  }
  if (histories_.size() >= drop_at_) drop_complete();
  for (const Dependence& dependence : dependences) {
    if (dependence.address == 0) continue;  // libomp ignores it, and the two have to agree.
    const Type type = effective_type(dependence.type, task->runs_on_host());
    const auto [at, is_new] = histories_.try_emplace(dependence.address);
    History& history = at->second;
    if (is_new && last_all_memory_) history.latest.push_back(last_all_memory_);
    follow_all(*task, history.conflicts_with(type));
    history.record(task, type);
  }
}

void DependenceTable::find_predecessors(Task& task, Dependences dependences) const {
  if (task.checked()) tell_check(task, dependences);
  if (std::ranges::any_of(dependences, is_all_memory)) {
    if (last_all_memory_) add_edge(task, last_all_memory_);
    for (const auto& [address, history] : histories_) follow_all(task, history.latest);
    return;
  }
  for (const Dependence& dependence : dependences) {
    if (dependence.address == 0) continue;
    if (const auto found = histories_.find(dependence.address); found != histories_.end()) {
      follow_all(task, found->second.conflicts_with(effective_type(dependence.type, false)));
    } else if (last_all_memory_) {
      add_edge(task, last_all_memory_);
    }
  }
}

void DependenceTable::note_wait() {
  ++last_serial_;
  since_join_ <<= 1U;
}

void DependenceTable::clear() {
  // Clearing touches every bucket, so one large burst must not leave its buckets behind.
  if (histories_.bucket_count() > kFewHistories) {
    decltype(histories_)().swap(histories_);
  } else if (!histories_.empty()) {
    histories_.clear();
  }
  last_all_memory_.reset();
  drop_at_ = kFewHistories;
  note_wait();
  since_join_ = 0;
}

void DependenceTable::start_order(SiblingOrder& order, Dependences dependences) {
  constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  order.serial = ++last_serial_;
  order.unordered = std::exchange(since_join_, (since_join_ << 1U) | 1U);
  for (const Dependence& dependence : dependences) {
    for (const std::uint64_t word : {dependence.address, static_cast<Address>(dependence.type)})
      order.dependences = (order.dependences ^ word) * kOddMultiplier;
  }
}

const Task::List& DependenceTable::History::conflicts_with(Type next) const {
  return next != Type::out && next == type ? before : latest;
}

void DependenceTable::History::record(const std::shared_ptr<Task>& task, Type next) {
  if (next == Type::out) {
    before.clear();
    latest.clear();
  } else if (next != type) {
    before.assign(std::make_move_iterator(latest.begin()), std::make_move_iterator(latest.end()));
    latest.clear();
  } else if (latest.size() == latest.capacity()) {
    const auto complete = std::ranges::remove_if(latest, is_spent);
    latest.erase(complete.begin(), complete.end());
    latest.reserve(2 * latest.size());
  }
  type = next;
  latest.push_back(task);
}

void DependenceTable::drop_complete() {
  std::erase_if(histories_, [](const auto& entry) {
    return std::ranges::all_of(entry.second.latest, is_spent);
  });
  drop_at_ = std::max(kFewHistories, 2 * histories_.size());
}

}  // namespace sluice
