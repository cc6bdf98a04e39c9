#pragma once

#include <array>

#include "tasks/join.h"

namespace sluice {

/// The barriers of a team. Consecutive ones alternate between two joins: a thread can be one
/// barrier ahead of another, never two.
using TeamJoins = std::array<Join, 2>;

/// Tells the check, if it is on, that the current task has waited for all of the team's tasks.
inline void pass_all(TeamJoins& joins) {
  if (!check::is_on()) return;
  for (Join& join : joins) check::Node::current().pass(join.past());
}

/// Joins are lent and never destroyed: libomp can still release a task after its team or its thread
/// has ended. At worst, the next borrower then waits for that task too. Every parallel region
/// borrows some, also in a forked child, so that takes no lock.
class LentJoins : Immovable {
 public:
  LentJoins();
  ~LentJoins();

  TeamJoins& operator*() const;

  struct Spare;

 private:
  Spare* const borrowed_;
};

}  // namespace sluice
