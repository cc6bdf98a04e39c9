#include <algorithm>
#include <array>
#include <random>

#include "program.h"

namespace {

// After a detached task, libomp 18 can hang at a later team's barrier.
constexpr bool kHasDetachedTasks = __clang_major__ > 18;

using Kind = Step::Kind;
using Words = std::vector<Word>;

constexpr int kWordsOfALargeCell = 70'000;  // Enough to be copied in chunks.

struct Cell {
  Words host;
  std::vector<Words> mapped;  // By device; empty where it is not.
  std::vector<Words> twins;
  /// Whether foreign work may have written it since the last phase. A mapper must not read it then.
  bool foreign = false;

  /// What a region on that device sees.
  Words& on(int device) { return mapped[device].empty() ? host : mapped[device]; }
};

/// Where a step stands, which limits what it may be.
struct Place {
  int first_cell = 0;
  int depth = 0;
  bool in_child_task = false;  // The thread's interop object is not for those.
  bool must_not_wait = false;  // A detached task's event is still to come.
  bool may_detach = true;
  bool parent_waits = true;
};

class Generator {
 public:
  Generator(unsigned seed, int devices, Style style)
      : random_(seed), devices_(devices), style_(style) {
    words_ = below(8) == 0 ? kWordsOfALargeCell : kMostPrefixWords;
    for (int index = 0; index < kCells; ++index) {
      Cell& cell = cells_[index];
      for (int i = 0; i < words_; ++i) cell.host.push_back(initial_word(index, i));
      cell.mapped.resize(devices);
      cell.twins.assign(devices, Words(words_));
    }
    // Each program leaves out other kinds, so that rare neighbours meet too.
    for (int kind = 0; kind <= static_cast<int>(Kind::taskloop); ++kind) {
      const bool is_join = kind >= static_cast<int>(Kind::taskwait);
      const int weight = below(3) * (is_join ? 1 : 1 + below(4));
      kinds_.insert(kinds_.end(), weight, static_cast<Kind>(kind));
    }
    kinds_.insert(kinds_.end(), 6, blocks() ? Kind::blocking_region : Kind::region);
  }

  Program program() {
    Program program{.style = style_, .words = words_};
    const int threads = 1 + below(kMostThreads);
    const int phases = 2 + below(3);
    for (int number = 0; number < phases; ++number) {
      const bool in_team = number > 0 && program.phases.back().end == Phase::End::barrier;
      Phase phase{.end = static_cast<Phase::End>(below(in_team ? 2 : 4))};
      if (number + 1 == phases && phase.end == Phase::End::barrier)
        phase.end = Phase::End::parallel_region;
      for (int thread = 0; thread < threads; ++thread) {
        // libomp does not wait for a detached task at the end of a thread.
        const Place place{
            .first_cell = (thread + number) % threads * kCellsPerThread,
            .may_detach = kHasDetachedTasks && phase.end != Phase::End::posix_threads};
        Phase::Part part{.first_cell = place.first_cell, .checks = checks_of(place)};
        part.steps = steps(place, words_ == kWordsOfALargeCell ? 10 : 40);
        if (words_ == kMostPrefixWords && (blocks() || below(4) == 0)) add_loop(place, part.steps);
        if (number + 1 == phases) bring_all_back(place, part.steps);
        phase.parts.push_back(part);
      }
      for (Cell& cell : cells_) cell.foreign = false;
      program.phases.push_back(phase);
    }
    for (int cell = 0; cell < kCells; ++cell) program.checks.push_back(check_of(cell));
    program.has_race = has_race_;
    return program;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  [[nodiscard]] bool blocks() const { return style_ == Style::blocking; }

  Step::Check check_of(int cell) { return {cell, digest(cells_[cell].host.data(), words_)}; }

  std::vector<Step::Check> checks_of(const Place& place) {
    std::vector<Step::Check> checks(kCellsPerThread);
    for (int i = 0; i < kCellsPerThread; ++i) checks[i] = check_of(place.first_cell + i);
    return checks;
  }

  std::vector<Step> steps(const Place& place, int most) {
    std::vector<Step> list;
    std::array<Cell, kCells> before_last;
    for (const std::size_t count = 1 + below(most); list.size() < count;) {
      Step step = any_step(place);
      if (!is_allowed(step, place)) continue;
      if (style_ == Style::racy && !has_race_) {
        step.forgets_a = has_race_ = !list.empty() && needs_only_a(step, list.back(), before_last);
        before_last = cells_;
      }
      take(step, place);
      list.push_back(step);
    }
    return list;
  }

  /// Whether the step reads what the one just before it wrote, and nothing else orders the two.
  bool needs_only_a(const Step& step, const Step& last, std::array<Cell, kCells>& before_last) {
    constexpr std::array kWriters{Kind::region,           Kind::region_by_iterator,
                                  Kind::region_by_depobj, Kind::region_in_mutex,
                                  Kind::region_on_prefix, Kind::update_to,
                                  Kind::update_from,      Kind::exit,
                                  Kind::copy_from_twin};
    return step.kind == Kind::region && std::ranges::count(kWriters, last.kind) > 0 &&
           last.nowait && last.c == step.a && last.a != step.c && last.b != step.c &&
           before_last[step.a].on(step.device) != cells_[step.a].on(step.device);
  }

  Step any_step(const Place& place) {
    const int c = below(kCellsPerThread);
    const int a = 1 + below(kCellsPerThread - 1);
    const int b = 1 + ((a + below(kCellsPerThread - 2)) % (kCellsPerThread - 1));
    return {.kind = kinds_[below(static_cast<int>(kinds_.size()))],
            .a = place.first_cell + ((c + a) % kCellsPerThread),
            .b = place.first_cell + ((c + b) % kCellsPerThread),
            .c = place.first_cell + c,
            .device = below(3) == 0 ? below(devices_) : 0,
            .salt = static_cast<Word>(random_()),
            .nowait = place.must_not_wait || below(blocks() ? 2 : 8) != 0};
  }

  /// A few regions on mapped cells, over and over, with rare deviations.
  void add_loop(const Place& place, std::vector<Step>& list) {
    const auto add = [&](const Step& step) {
      if (is_allowed(step, place)) take(list.emplace_back(step), place);
    };
    const auto on_all_cells = [&](Kind kind, int device) {
      for (int c = place.first_cell; c < place.first_cell + kCellsPerThread; ++c)
        add({.kind = kind, .c = c, .device = device});
    };
    const int device = below(devices_);
    const auto any_region = [&] {
      constexpr std::array kLooping{Kind::region, Kind::region, Kind::region_by_iterator,
                                    Kind::region_by_depobj, Kind::region_on_twin};
      Step step = any_step(place);
      step.kind = kLooping[below(kLooping.size())];
      if (blocks() && step.kind != Kind::region_on_twin) step.kind = Kind::blocking_region;
      step.nowait = !blocks();
      step.device = device;
      // With fewer cells to read, more regions are unordered.
      if (below(2) == 0) step.a = step.b = step.c == place.first_cell ? step.a : place.first_cell;
      return step;
    };
    std::vector<Step> body(1 + below(6));
    std::ranges::generate(body, any_region);
    on_all_cells(Kind::enter, device);
    // Behind a host task, regions would not be enqueued by their creator.
    if (below(4) != 0) add({.kind = Kind::taskwait});
    const int rarity = blocks() && below(2) == 0 ? 5 : 250;
    for (int turn = 0, turns = 40 + below(120); turn < turns; ++turn) {
      Step step = body[turn % body.size()];
      if (below(2) == 0) step.salt += turn;
      const int deviation = below(rarity);
      if (deviation == 0) add(any_step(place));
      if (deviation == 1) add(any_region());
      if (deviation != 2) add(step);
    }
    if (below(2) == 0) add(any_step(place));
    // Otherwise the next phase's first steps meet what is pending.
    if (!blocks() || below(2) == 0) on_all_cells(Kind::exit, device);
  }

  void bring_all_back(const Place& place, std::vector<Step>& list) {
    for (int c = place.first_cell; c < place.first_cell + kCellsPerThread; ++c) {
      for (int device = 0; device < devices_; ++device) {
        if (cells_[c].mapped[device].empty()) continue;
        for (const Kind kind : {Kind::taskwait_for_cell, Kind::exit}) {
          take(list.emplace_back(Step{.kind = kind, .c = c, .device = device}), place);
        }
      }
    }
  }

  bool is_allowed(const Step& step, const Place& place) {
    const bool is_mapped = !cells_[step.c].mapped[step.device].empty();
    switch (step.kind) {
      case Kind::enter:
        return !is_mapped;
      case Kind::exit:
      case Kind::release:
      case Kind::update_to:
      case Kind::update_from:
        return is_mapped;
      case Kind::region_on_prefix:
        return !cells_[step.c].foreign;
      case Kind::copy_between_twins:
        return devices_ > 1;
      case Kind::foreign_work:
        return !blocks() && !place.in_child_task && !place.must_not_wait;
      // libomp 19 by itself mishandles these two once their parent has ended.
      case Kind::detached_host_task:
        return place.parent_waits && place.may_detach && !place.must_not_wait;
      case Kind::host_task_in_mutex:
        return place.parent_waits;
      case Kind::blocking_region:
      case Kind::timed_region:
      case Kind::undeferred_host_task:
      case Kind::taskwait:
      case Kind::taskwait_for_cell:
      case Kind::taskloop:
        return !place.must_not_wait;
      case Kind::taskgroup:
      case Kind::task_that_waits:
      case Kind::task_that_does_not:
        return !place.must_not_wait && place.depth < 2;
      default:
        return true;
    }
  }

  static void mix_into(Words& c, const Words& a, const Words& b, Word salt) {
    for (int i = 0; i < std::ssize(c); i = next_word(i)) c[i] = mix(a[i], b[i], c[i], salt);
  }

  static void add_to(Words& c, Word salt, int words) {
    for (int i = 0; i < words; i = next_word(i)) c[i] += salt;
  }

  /// Does what the step does, at once.
  void take(Step& step, Place place) {
    // The tasks of a set are unordered, which is only safe on one copy of the cell.
    if (step.kind == Kind::region_in_set) step.device = step.c % devices_;
    const int device = step.device;
    Cell &a = cells_[step.a], &b = cells_[step.b], &c = cells_[step.c];
    ++place.depth;
    switch (step.kind) {
      case Kind::region:
      case Kind::region_by_iterator:
      case Kind::region_by_depobj:
      case Kind::region_after_all_memory:
      case Kind::region_behind_relay:
      case Kind::blocking_region:
      case Kind::timed_region:
      case Kind::region_in_final_task:
        return mix_into(c.on(device), a.on(device), b.on(device), step.salt);
      case Kind::foreign_work:
        c.foreign = true;
        [[fallthrough]];
      case Kind::region_on_host:
      case Kind::host_task:
      case Kind::untied_host_task:
      case Kind::undeferred_host_task:
        return mix_into(c.host, a.host, b.host, step.salt);
      case Kind::detached_host_task:
        mix_into(c.host, a.host, b.host, step.salt);
        place.must_not_wait = true;
        step.body = steps(place, 6);
        return;
      case Kind::region_on_prefix:
        return add_to(c.on(device), step.salt, prefix_words(c.on(device).data()));
      case Kind::region_on_twin:
        return mix_into(c.twins[device], a.on(device), a.on(device), step.salt);
      case Kind::region_in_mutex:
      case Kind::region_in_set:
        return add_to(c.on(device), step.salt, words_);
      case Kind::host_task_in_mutex:
        return add_to(c.host, step.salt, words_);
      case Kind::enter:
      case Kind::update_to:
        c.mapped[device] = c.host;
        return;
      case Kind::update_from:
        c.host = c.mapped[device];
        return;
      case Kind::exit:
        c.host = c.mapped[device];
        [[fallthrough]];
      case Kind::release:
        return c.mapped[device].clear();
      case Kind::copy_to_twin:
        c.twins[device] = c.host;
        return;
      case Kind::copy_from_twin:
        c.host = c.twins[device];
        return;
      case Kind::copy_between_twins:
        c.twins[(device + 1) % devices_] = c.twins[device];
        return;
      case Kind::taskwait_for_cell:
        step.checks = {check_of(step.c)};
        return;
      case Kind::taskloop:
        for (int i = 0; i < kCellsPerThread; ++i) {
          add_to(cells_[place.first_cell + i].on(device), step.salt, words_);
        }
        break;
      case Kind::task_that_waits:
      case Kind::task_that_does_not:
        place.in_child_task = true;
        place.parent_waits = step.kind == Kind::task_that_waits;
        [[fallthrough]];
      case Kind::taskgroup:
        step.body = steps(place, 8);
        break;
      case Kind::taskwait:
        break;
    }
    step.checks = checks_of(place);
  }

  std::mt19937 random_;
  const int devices_;
  const Style style_;
  int words_ = 0;
  bool has_race_ = false;
  std::array<Cell, kCells> cells_;
  std::vector<Kind> kinds_;  // To draw from.
};

}  // namespace

Word digest(const Word* cell, int words) {
  Word sum = 0;
  for (int i = 0; i < words; ++i) sum = (sum * 33) + cell[i];
  return sum;
}

Word initial_word(int cell, int index) { return (cell * 1'000'003U) + index; }

Program generate(unsigned seed, int devices, Style style) {
  return Generator(seed, devices, style).program();
}
