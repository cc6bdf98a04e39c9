#pragma once

#include <string_view>

#include "support/origin.h"
#include "trace/json.h"

namespace sluice::check {

struct Access;
struct Record;

/// A construct in the source, as the file has it. Equal ones are the same object, which lasts.
using Line = trace::Members;

const Line* line_of(const Site& site, bool is_nowait);

enum class Action { may_use, reads, writes, uses, frees };

/// Why a race is only possible.
enum class Doubt {
  none,
  other_task,       // Another task had waited for the first, and a lock may have passed that on.
  foreign_wait,     // The program may have waited for the first through an interop stream.
  reference_count,  // The two share a mapping if they overlap.
  disturbed,
  unread,  // In a rerun, the change made no difference.
  not_repeatable,
  not_rerun,
  unchanged,  // It is released, and the region changed none of it.
};

enum class Note { forgotten, host_pointers, unchecked_tasks, printed_again };

struct Party {
  const Record* record;
  const Access* access;
  Action action;
};

/// Appends to the file that `sluice check` reads, which has a JSON object on each line. Each thing
/// is written as soon as it is known, and only once. Thread safe.
namespace verdicts {

/// Throws if the file cannot be written.
void start();

/// Whether a race between those lines over that variable is known to be certain.
[[nodiscard]] bool is_certain(const Party& one, const Party& other);
void race(const Party& one, const Party& other, Doubt doubt);
/// The host has done that to the memory of a deferred copy.
void host_race(const Party& copy, Action by_host);

/// The reader's kernel is about to run again. If the process ends before `rerun_ended`, this says
/// why.
void rerun_begins(const Party& reader, const Party& writer, bool is_toggled);
void rerun_ended();

void note(Note note);
void stopped(std::string_view reason);
/// Adds a construct to the totals.
void count(bool is_deferred);
void totals();

}  // namespace verdicts

}  // namespace sluice::check
