// Loops of blocking regions are replayed, with all that changes from step to step: arguments,
// teams, private copies and small copies in. The long hold makes the counts exact.
//
// UNSUPPORTED: hsa
// DEFINE: %{counted} = %ahead SLUICE_SHUFFLE=1 SLUICE_REPLAY_HOLD_US=600000000
// RUN: %{counted} %run %t plain 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %{counted} %run %t copies 2>&1 | FileCheck %s --check-prefix=COPIES
// RUN: %{counted} %run %t timed 2>&1 | FileCheck %s --check-prefix=TIMED
// RUN: %{counted} %run %t solver 2>&1 | FileCheck %s --check-prefix=SOLVER
// RUN: %{counted} SLUICE_REPLAY=0 %run %t plain 2>&1 | FileCheck %s --check-prefix=SOLVER
// RUN: %ahead SLUICE_REPLAY_HOLD_US=20 SLUICE_MAX_PENDING=24 %run %t copies
// PLAIN: sluice: regions replayed: 1744
// PLAIN: sluice: constructs run ahead: 2001
// TIMED: sluice: regions replayed: 1792
// TIMED: sluice: constructs run ahead: 2031
// COPIES: sluice: replays: {{[1-9][0-9][0-9]$}}
// SOLVER: sluice: regions replayed: 0
#include <string.h>

#include "test.h"

enum { kCells = 64, kSteps = 2000 };
static unsigned cells[kCells], wanted[kCells];

static void mix(int count, unsigned salt) {
  unsigned* c = cells;
#pragma omp target teams distribute num_teams(1 + salt % 3)
  for (int i = 0; i < count; ++i) {
    c[i] = (c[i] * 31) + salt;
#ifdef __NVPTX__  // On the host, libomp chooses the number.
    if ((unsigned)omp_get_num_teams() != 1 + (salt % 3)) c[i] = 0;
#endif
  }
  for (int i = 0; i < count; ++i) wanted[i] = (wanted[i] * 31) + salt;
}

static void plain(void) {
  for (unsigned step = 0; step < kSteps; ++step) mix(1 + (int)(step % kCells), step);
}

// Replay resumes once the program no longer times each region.
static void timed(void) {
  for (unsigned step = 0; step < 300; ++step) {
    mix(kCells, step);
    omp_get_wtime();
  }
  plain();
}

static void copies(void) {
  struct {
    char tag;
    unsigned factor[3];
  } weights = {0};
  unsigned* c = cells;
  for (unsigned step = 0; step < kSteps / 2; ++step) {
    unsigned mapped[2] = {step, step * step};
    weights.factor[2] = step + 1;
    cells[1] = wanted[1] = 3 * step;
#pragma omp target update to(cells[1 : 1])
#pragma omp target data map(cells)
#pragma omp target firstprivate(weights) map(to : mapped)
    c[0] = (c[0] * weights.factor[2]) + c[1] + mapped[1];
    wanted[0] = (wanted[0] * weights.factor[2]) + wanted[1] + mapped[1];
  }
}

// Each step waits for a sum, so there is nothing to gather.
static void solver(void) {
  for (unsigned step = 0; step < kSteps / 10; ++step) {
    mix(kCells, step);
    unsigned sum = step, wanted_sum = step;
    const unsigned* c = cells;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < kCells; ++i) sum += c[i];
    for (int i = 0; i < kCells; ++i) wanted_sum += wanted[i];
    EXPECT(sum == wanted_sum);
  }
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
#pragma omp target data map(tofrom : cells)
  {
    omp_get_wtime();
    if (strcmp(argv[1], "plain") == 0) plain();
    if (strcmp(argv[1], "timed") == 0) timed();
    if (strcmp(argv[1], "copies") == 0) copies();
    if (strcmp(argv[1], "solver") == 0) solver();
  }
  EXPECT(memcmp(cells, wanted, sizeof cells) == 0);
}
