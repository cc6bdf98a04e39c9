// Replay takes no overlap away. Each part here ends only if regions run side by side, or if a wait
// ends before a later region does.
//
// REQUIRES: overlap
// RUN: env SLUICE_STATS=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: regions replayed: {{[1-9][0-9][0-9]}}
// CHECK: sluice: graphs made: {{[3-9]}}
#include "test.h"

enum { kLate, kLeft, kRight, kFlag, kOuterFlag, kSpare, kCells };
static int cells[kCells];
static char left, right, both;

/// Sets one cell to `value`, and then waits until another has `wanted`.
static void meet(char* in, char* also_in, char* out, int own, int value, int other, int wanted) {
  int* c = cells;
#pragma omp target nowait depend(in : *in, *also_in) depend(inout : *out)
  {
    __atomic_store_n(&c[own], value, __ATOMIC_RELAXED);
    if (!await_flag(&c[other], wanted)) c[kLate] = 1;
  }
}

static void set_on_device(int cell) {
  cells[cell] = 1;
#pragma omp target update to(cells[cell : 1])
}

// The branches of every step meet, in the last one too, which is cut short.
static void branches_meet(int joins) {
  for (int step = 1; step <= 30; ++step) {
    for (int k = 0; k < joins; ++k) meet(&left, &right, &both, kSpare, 0, kSpare, 0);
    meet(&both, &both, &left, kLeft, (100 * joins) + step, kRight, (100 * joins) + step);
    meet(&both, &both, &right, kRight, (100 * joins) + step, kLeft, (100 * joins) + step);
  }
#pragma omp taskwait
}

// However much of a graph the loop has filled, its very last region waits for the host.
static void wait_within_last_step(int steps) {
  cells[kFlag] = 0;
#pragma omp target update to(cells[kFlag : 1])
  for (int step = 1; step <= steps; ++step) {
    meet(&right, &right, &left, kSpare, 0, kSpare, 0);
    meet(&left, &left, &right, kSpare, 0, kFlag, step == steps);
  }
#pragma omp taskwait depend(in : left)
  set_on_device(kFlag);
#pragma omp taskwait
}

// One branch of the last step waits for the host, which first waits for the other branch.
static void wait_for_one_branch(int steps, int is_left_awaited) {
  cells[kFlag] = 0;
#pragma omp target update to(cells[kFlag : 1])
  for (int step = 1; step <= steps; ++step) {
    meet(&left, &right, &both, kSpare, 0, kSpare, 0);
    meet(&both, &both, &left, kSpare, 0, kFlag, step == steps && !is_left_awaited);
    meet(&both, &both, &right, kSpare, 0, kFlag, step == steps && is_left_awaited);
  }
  char* const awaited = is_left_awaited ? &left : &right;
#pragma omp taskwait depend(in : *awaited)
  set_on_device(kFlag);
#pragma omp taskwait
}

int main(void) {
#pragma omp target data map(tofrom : cells)
  {
    meet(&both, &both, &both, kSpare, 0, kSpare, 0);
#pragma omp taskwait
    // Making a graph must not wait for this one.
#pragma omp task if (0)
    meet(&both, &both, &both, kSpare, 0, kOuterFlag, 1);
    for (int joins = 1; joins <= 3; ++joins) branches_meet(joins);
    for (int steps = 40; steps < 49; ++steps) wait_within_last_step(steps);
    for (int steps = 120; steps < 124; ++steps) wait_for_one_branch(steps, steps % 2);
    set_on_device(kOuterFlag);
#pragma omp barrier
  }
  EXPECT(!cells[kLate]);
}
