// A random OpenMP program, as data. Its clauses order all that does not commute, so it has one
// result: that of taking its steps in turn.
#pragma once

#include <cstdint>
#include <vector>

using Word = std::uint32_t;

constexpr int kCellsPerThread = 5;
constexpr int kMostThreads = 3;
constexpr int kCells = kCellsPerThread * kMostThreads;

#pragma omp begin declare target
constexpr int kMostPrefixWords = 16;

/// Steps change all of a small cell, and a sample of a large one.
inline int next_word(int index) { return index + (index < kMostPrefixWords ? 1 : 997); }

inline Word mix(Word a, Word b, Word c, Word salt) { return (a * 31) + (b * 17) + (c * 5) + salt; }
inline int prefix_words(const Word* cell) {
  return 1 + static_cast<int>(cell[0] % kMostPrefixWords);
}
#pragma omp end declare target

/// A cell is an array on the host. It may be mapped on any device, and also has a *twin* on each: a
/// plain device allocation. Steps read cells `a` and `b`, and write `c`.
struct Step {
  enum class Kind {
    // c = mix(a, b, c)
    region,
    region_by_iterator,
    region_by_depobj,
    region_after_all_memory,
    region_behind_relay,  // Ordered with `a` and `b` only through `taskwait depend nowait`.
    blocking_region,
    timed_region,    // A blocking one between two readings of a clock.
    region_on_host,  // if(0)
    region_in_final_task,
    host_task,
    untied_host_task,
    undeferred_host_task,
    detached_host_task,  // Its event comes after the steps of `body` are created.
    foreign_work,

    region_on_prefix,  // A mapper reads from `c`, on the host, how much of it to map.
    region_on_twin,    // twin of c = mix(a, a, twin of c)

    // c += salt
    region_in_mutex,
    host_task_in_mutex,
    region_in_set,

    enter,
    exit,
    release,
    update_to,
    update_from,
    copy_to_twin,
    copy_from_twin,
    copy_between_twins,  // From `device` to the next.

    // Each of these ends with its `checks`.
    taskwait,
    taskwait_for_cell,
    taskgroup,           // Around `body`.
    task_that_waits,     // For `body`, its children.
    task_that_does_not,  // A taskgroup around it waits instead.
    taskloop,            // A region on each of the thread's cells.
  };

  /// What a cell must hold on the host.
  struct Check {
    int cell;
    Word digest;
  };

  Kind kind = Kind::taskwait;
  int a = 0, b = 0, c = 0;
  int device = 0;
  Word salt = 0;
  bool nowait = true;      // Of a data construct, and of a step on twins.
  bool forgets_a = false;  // Of a plain region: it lacks its dependence on `a`.
  std::vector<Step> body;
  std::vector<Check> checks;
};

/// What each thread does between two joins. The threads have different cells, and swap them for the
/// next phase, so that only that join orders the two.
struct Phase {
  enum class End {
    barrier,  // The next phase is in the same team.
    parallel_region,
    posix_threads,
    taskwait,  // The initial thread takes all parts in turn.
  };

  struct Part {
    int first_cell;
    std::vector<Step> steps;
    std::vector<Step::Check> checks;  // Before its first step.
  };

  End end = End::taskwait;
  std::vector<Part> parts;
};

enum class Style {
  deferred,
  blocking,  // Most constructs block. It has no interop object, which would rule out running ahead.
  racy,      // Like `deferred`, but one region may lack a dependence that it needs.
};

struct Program {
  Style style = Style::deferred;
  int words = 0;  // In each cell.
  bool has_race = false;
  std::vector<Phase> phases;
  std::vector<Step::Check> checks;
};

Word digest(const Word* cell, int words);
Word initial_word(int cell, int index);

/// Also takes the steps in turn, which is where the checks come from.
Program generate(unsigned seed, int devices, Style style);
