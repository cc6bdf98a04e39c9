// A region can fit a loop by its kernel and dependences, and then turn out to copy data, or to need
// other teams. What it adds has to follow the launches that are buffered, its own included.
//
// RUN: env SLUICE_STATS=1 SLUICE_SHUFFLE=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t 2>&1 \
// RUN:   | FileCheck %s
// CHECK: sluice: replays: 12
#include "test.h"

static int count;

struct Extras {
  int in, out, teams;
};

static void step(int* total, int turn, struct Extras extras, int* in, int* out) {
  const int has_in = extras.in, has_out = extras.out;
#pragma omp target teams distribute nowait depend(inout : *total) num_teams(extras.teams) \
    map(to : in[0 : has_in]) map(from : out[0 : has_out])
  for (int team = 0; team < 2; ++team) {
    if (team > 0) continue;
    *total += (*total == turn) * (has_in ? *in : 1);
    if (has_out) *out = *total;
  }
}

int main(void) {
  const struct Extras none = {0, 0, 1};
  const struct Extras deviations[] = {{1, 0, 1}, {0, 1, 1}, {0, 0, 2}};
  int turn = 0;
#pragma omp target data map(tofrom : count)
  for (int k = 0; k < 3; ++k) {
    int in = 1, out = 0;
    step(&count, turn++, none, &count, &count);
#pragma omp taskwait
    for (int plain = 0; plain < 90; ++plain) step(&count, turn++, none, &count, &count);
    step(&count, turn++, deviations[k], deviations[k].in ? &in : &count,
         deviations[k].out ? &out : &count);
#pragma omp taskwait
    EXPECT(out == (deviations[k].out ? turn : 0));
  }
  EXPECT(count == turn);
}
