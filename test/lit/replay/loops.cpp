// Loops of several shapes are replayed, with arguments that change, and give the result of taking
// their regions in turn. The long hold makes the counts exact, and leaves all flushing to the
// joins.
//
// DEFINE: %{counted} = env SLUICE_STATS=1 SLUICE_SHUFFLE=1 SLUICE_REPLAY_HOLD_US=600000000
// DEFINE: %{check} = FileCheck %s --check-prefix
// RUN: %{counted} %run %t chain 2>&1 | %{check}=CHAIN
// RUN: %{counted} %run %t swapped 2>&1 | %{check}=SWAPPED
// RUN: %{counted} %run %t nested 2>&1 | %{check}=NESTED
// RUN: %{counted} %run %t longer_nested 2>&1 | %{check}=LONGER
// RUN: %{counted} %run %t short_chains 2>&1 | %{check}=SHORT
// RUN: %{counted} %run %t after_tiny_chains 2>&1 | %{check}=AFTER-TINY
// RUN: %{counted} %run %t after_many_tiny_chains 2>&1 | %{check}=AFTER-MANY
//
// Branches are replayed only if each can have a queue.
// RUN: %{counted} %run %t forks 2>&1 %if overlap %{ | %{check}=FORKS %}
// RUN: %{counted} %run %t deviations 2>&1 %if overlap %{ | %{check}=DEVIATIONS %}
// RUN: %{counted} %run %t many_loops 2>&1 %if overlap %{ | %{check}=MANY %}
// RUN: %if overlap %{ %{counted} %run %t several_parents 2>&1 | %{check}=PARENTS %}
//
// Where it would cost overlap, or could not pay, nothing is replayed.
// RUN: %{counted} %run %t two_chains 2>&1 | %{check}=NONE
// RUN: %{counted} %run %t joined_steps 2>&1 | %{check}=NONE
// RUN: %{counted} %run %t awaited_steps 2>&1 | %{check}=NONE
// RUN: %{counted} %run %t no_period 2>&1 | %{check}=NONE
// RUN: %{counted} SLUICE_REPLAY=0 %run %t chain 2>&1 | %{check}=NONE
// RUN: %{counted} SLUICE_SYNC=1 %run %t chain 2>&1 | %{check}=NONE
// RUN: %{counted} SLUICE_INJECT_FAULT=create_graph:1+ %run %t forks 2>&1 | %{check}=NONE
// NONE: sluice: regions replayed: 0
// NONE: sluice: graphs made: 0
//
// A trace still has every region, by name.
// RUN: env SLUICE_TRACE=%t.json %run %t chain
// RUN: grep '"cat":"kernel"' %t.json | grep 'mix.*:[0-9]' | count 404
//
// So does the message for a graph that fails.
// RUN: %if overlap %{ %{counted} SLUICE_INJECT_FAULT=launch_graph:3 not %run %t forks 2>&1 \
// RUN:   | %{check}=FAULT %}
// FAULT: sluice: error: an injected fault
// FAULT-COUNT-4: in flight on device 0: target in {{.*}}mix
//
// Any hold gives the same results.
// RUN: env SLUICE_SHUFFLE=2 SLUICE_REPLAY_HOLD_US=20 %run %t deviations
// RUN: env SLUICE_SHUFFLE=3 SLUICE_MAX_PENDING=24 %run %t forks
#include <map>
#include <random>
#include <string>

#include "test.h"

namespace {

constexpr int kCells = 8;
unsigned cells[kCells];
unsigned wanted[kCells];

/// Each `Kernel` is another kernel. The dependences do not show `offset`.
template <unsigned Kernel>
void mix(int to, int first, int second, unsigned salt, int offset = 0) {
  unsigned* c = cells;
#pragma omp target nowait depend(in : c[first], c[second]) depend(inout : c[to])
  c[to + offset] = (c[to + offset] * 31) + (c[first] * 17) + (c[second] * Kernel) + salt;
  wanted[to + offset] =
      (wanted[to + offset] * 31) + (wanted[first] * 17) + (wanted[second] * Kernel) + salt;
}

// The first 16 are watched, and the last 16 fill no graph, as the very last is kept back.
// CHAIN: sluice: regions replayed: 368
// CHAIN: sluice: replays: 23
// CHAIN: sluice: graphs made: 1
void chain() {
  for (unsigned step = 0; step < 400; ++step) mix<1>(0, 1, 2, step);
}

// SWAPPED: sluice: regions replayed: 368
// SWAPPED: sluice: graphs made: 1
void swapped() {
  for (int step = 0; step < 400; ++step) mix<1>(step % 2, 1 - (step % 2), 2, 7);
}

void fork_and_join(unsigned step) {
  mix<1>(1, 0, 7, step);
  mix<2>(2, 0, 7, 1);
  mix<3>(3, 0, 7, 2);
  mix<2>(4, 1, 2, 3);
  mix<4>(0, 3, 4, step * step);
}

// The loop ends within a step. The join sends that part, and the step before it, launch by launch.
// FORKS: sluice: regions replayed: 375
// FORKS: sluice: graphs made: 1
void forks() {
  for (unsigned step = 0; step < 80; ++step) fork_and_join(step);
  mix<1>(1, 0, 7, 5);
  mix<2>(2, 0, 7, 6);
}

// The inner loop is too short to pay, so the outer one is taken.
// NESTED: sluice: regions replayed: {{[67][0-9][0-9]$}}
// NESTED: sluice: graphs made: 2
void nested() {
  for (unsigned step = 0; step < 40; ++step) {
    for (unsigned sweep = 0; sweep < 20; ++sweep) mix<1>(0, 1, 2, sweep);
    mix<2>(1, 0, 2, step);
  }
}

// The inner loop would pay, with 16 regions in each of its 40 runs, but the outer one pays more.
// LONGER: sluice: regions replayed: {{1[45][0-9][0-9]$}}
void longer_nested() {
  for (unsigned step = 0; step < 40; ++step) {
    for (unsigned sweep = 0; sweep < 40; ++sweep) mix<1>(0, 1, 2, sweep);
    mix<2>(1, 0, 2, step);
  }
}

void awaited_chains(int chains, unsigned length) {
  for (int run = 0; run < chains; ++run) {
    for (unsigned sweep = 0; sweep < length; ++sweep) mix<1>(0, 1, 2, sweep);
#pragma omp taskwait
  }
}

// Between two waits, one graph is enough.
// SHORT: sluice: regions replayed: 160
void short_chains() { awaited_chains(10, 40); }

// One replay that comes to nothing rules out the next 1024 launches, or 26 chains, and no more.
// AFTER-TINY: sluice: regions replayed: 64{{$}}
void after_tiny_chains() {
  awaited_chains(1, 30);
  awaited_chains(30, 40);
}

// The 37th tiny chain is the second try, which rules out 2048 launches, or 52 chains.
// AFTER-MANY: sluice: regions replayed: 64{{$}}
void after_many_tiny_chains() {
  awaited_chains(37, 30);
  awaited_chains(56, 40);
}

// DEVIATIONS: sluice: regions replayed: {{[6-9][0-9][0-9]$}}
void deviations() {
  for (unsigned step = 1; step <= 210; ++step) {
    fork_and_join(step);
    if (step == 30) mix<4>(1, 0, 7, 9);  // Another kernel in the same place.
    if (step == 60) mix<1>(1, 3, 7, 9);  // The same kernel with other dependences.
    if (step == 90) {
#pragma omp target update from(cells[0 : 1]) nowait depend(inout : cells[0])
    }
    if (step == 120) {
#pragma omp target update from(cells[2 : 1]) depend(in : cells[2])
      EXPECT(cells[2] == wanted[2]);
    }
    if (step == 150) {
#pragma omp task depend(inout : cells[0])
      pause_us(1000);
    }
    if (step == 180) {
#pragma omp taskwait
    }
  }
}

// More loops than the cache has room for. The eighth finds it full, and the join after that empties
// it.
// MANY: sluice: graphs made: 11
void many_loops() {
  for (unsigned loop = 0; loop < 12; ++loop) {
    const unsigned length = loop + 4;
    for (unsigned step = 0; step < 800 / length; ++step) {
      for (unsigned k = 0; k < length; ++k) mix<1>(1, 0, 7, step), mix<2>(2, 0, 7, k);
      mix<3>(0, 1, 2, step);
    }
#pragma omp taskwait
  }
}

// Their loops look alike but are unordered, and the launches of one graph would run in turn.
// PARENTS: sluice: graphs made: 3
void several_parents() {
#pragma omp taskgroup
  for (int parent = 0; parent < 3; ++parent) {
#pragma omp task if (0)
    {
      for (unsigned step = 0; step < 40; ++step) mix<1>(0, 7, 7, step, parent);
    }
  }
}

void two_chains() {
  for (unsigned step = 0; step < 200; ++step) mix<1>(0, 2, 3, step), mix<2>(1, 2, 3, step);
}

void joined_steps() {
  for (unsigned step = 0; step < 60; ++step) {
    fork_and_join(step);
#pragma omp taskwait
  }
}

void awaited_steps() {
  for (unsigned step = 0; step < 60; ++step) {
    fork_and_join(step);
#pragma omp taskwait depend(in : cells[3])
  }
}

void no_period() {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  for (unsigned step = 0; step < 400; ++step)
    mix<1>(0, 1 + static_cast<int>(random() % 6), 7, step);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> loops{{"chain", chain},
                                                {"swapped", swapped},
                                                {"forks", forks},
                                                {"nested", nested},
                                                {"longer_nested", longer_nested},
                                                {"short_chains", short_chains},
                                                {"after_tiny_chains", after_tiny_chains},
                                                {"after_many_tiny_chains", after_many_tiny_chains},
                                                {"deviations", deviations},
                                                {"many_loops", many_loops},
                                                {"two_chains", two_chains},
                                                {"joined_steps", joined_steps},
                                                {"awaited_steps", awaited_steps},
                                                {"no_period", no_period},
                                                {"several_parents", several_parents}};
#pragma omp target data map(tofrom : cells)
  {
    // An entry's first task is held back if it has a predecessor, as it might be host code.
    mix<1>(0, 0, 0, 1), mix<2>(1, 1, 1, 2), mix<3>(2, 2, 2, 3), mix<4>(7, 7, 7, 4);
#pragma omp taskwait
    loops.at(argv[1])();
#pragma omp taskwait
  }
  for (int cell = 0; cell < kCells; ++cell) EXPECT(cells[cell] == wanted[cell]);
}
