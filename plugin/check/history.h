#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "check/record.h"

namespace sluice::check {

/// An earlier construct that OpenMP does not order before a later one.
struct Rival {
  std::shared_ptr<Record> record;
  std::shared_ptr<const Rerun> rerun;  // Its record's.
  Doubt doubt;
};

/// The constructs that a later one may still race with. Except for `get`, all here needs its lock.
class History : Immovable {
 public:
  class Locked {
   public:
    History* operator->() const { return &get(); }

   private:
    const std::lock_guard<std::mutex> lock_{get().mutex_};
  };

  static History& get() { return immortal<History>(); }

  Tick tick() { return ++clock_; }
  /// Adds one past to another, without the constructs that have been forgotten.
  void merge(Past& into, const Past& from) const;

  // What tasks do.
  void note_alive(Node& task);
  void note_host_task(Node& task);
  void note_ended(Node& task);
  /// Host code has waited for those constructs.
  void note_wait(const Past& past);
  /// An interop construct follows those constructs. Returns what any has followed so far.
  const Past& note_foreign_work(const Past& past);
  [[nodiscard]] const Past& foreign_work() const { return foreign_work_; }
  /// With no other task alive, all that is still to come follows this past.
  void forget_if_alone(const Past& past);
  /// Whether no host code runs but that of the initial tasks.
  [[nodiscard]] bool is_host_quiet() const { return host_tasks_ == 0; }

  /// The task has come to a construct. False if that need not be recorded.
  [[nodiscard]] bool open(Node& task, Record& record);
  /// Makes the construct follow that one, and nothing that came before it.
  static void follow_only(Node& task, Tick construct) { task.past_.add(construct); }
  void add_past_of(const Node& task, Past& past) const { merge(past, task.past_); }
  /// The constructs that neither the task nor `excused` follows.
  [[nodiscard]] std::vector<Rival> rivals_of(const Node& task, const Record& record,
                                             const Past& excused) const;
  /// `settled` are rivals of whose races with that line the user has been told.
  void add(Node& task, const std::shared_ptr<Record>& record, const Past& settled);
  /// Forgets all, and records no more.
  void stop();
  /// Lets go of the kernels, and of the memory that was kept for them.
  void drop_reruns();

  // Each of these first reports the watched memory that the host has changed.

  /// A construct is about to use those rows of the host's memory.
  void end_watches(const Rows& rows, bool writes);
  /// The task's region is about to run with pointers to host memory.
  void end_watches(const Node& task);
  /// Returns the constructs that had any.
  std::vector<Tick> suspend_watches(const Past& past);
  /// Reports the watches on that memory, and forgets the constructs that were done with it.
  void note_free(Address begin, std::size_t bytes);

 private:
  template <class Predicate>
  void end_watches_if(const Predicate& ends);
  void make_room();

  std::mutex mutex_;  // Guards all that follows, all nodes and all pasts.
  Tick clock_ = 0;
  std::map<Tick, std::shared_ptr<Record>> records_;
  std::vector<std::shared_ptr<Record>> watched_;  // Those with watches.
  Past foreign_work_;
  std::size_t tasks_ = 0;  // That have been made and have not ended, apart from the initial ones.
  std::size_t host_tasks_ = 0;  // Those of them that have begun, and are host code.
  bool has_stopped_ = false;
};

/// What a copy of that much memory may take, so that the program still has room.
std::size_t memory_budget();

}  // namespace sluice::check
