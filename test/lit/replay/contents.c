// Loops of deferred regions are replayed with private copies, small copies in and reductions, and
// when their tasks have been held.
//
// DEFINE: %{counted} = env SLUICE_STATS=1 SLUICE_SHUFFLE=1 SLUICE_REPLAY_HOLD_US=600000000
// RUN: %{counted} %run %t private 2>&1 | FileCheck %s
// RUN: %{counted} %run %t copies 2>&1 | FileCheck %s
// RUN: %{counted} %run %t updates 2>&1 | FileCheck %s
// RUN: %{counted} %run %t sums 2>&1 | FileCheck %s
// RUN: %{counted} %run %t held 2>&1 | FileCheck %s --check-prefixes=HELD,CHECK
// RUN: %{counted} %run %t blocked 2>&1 | FileCheck %s --check-prefixes=BLOCKED,CHECK
// HELD: sluice: held tasks: {{[1-9]}}
// BLOCKED: sluice: tasks behind host tasks: 400
// CHECK: sluice: regions replayed: {{3[0-9][0-9]$}}
#include <string.h>

#include "test.h"

enum { kSteps = 400, kTerms = 100 };
static unsigned total, wanted;

static void private_copies(unsigned step) {
  unsigned factors[3] = {step, 31, step + 5};
#pragma omp target nowait depend(inout : total) map(total) firstprivate(factors)
  total = (total * factors[1]) + factors[0] + factors[2];
  wanted = (wanted * 31) + step + step + 5;
}

static void copies_in(unsigned step) {
  static unsigned inputs[kSteps + 1];
  unsigned* const input = &inputs[step];
  *input = step * step;
#pragma omp target nowait depend(inout : total) map(total) map(to : input[0 : 1])
  total = (total * 31) + *input;
  wanted = (wanted * 31) + *input;
}

static void updates(unsigned step) {
  static unsigned inputs[kSteps + 1];
  unsigned* const input = &inputs[step];
  *input = step + 3;
#pragma omp target enter data nowait depend(inout : total) map(to : input[0 : 1])
#pragma omp target nowait depend(inout : total) map(total)
  total = (total * 31) + *input;
  wanted = (wanted * 31) + *input;
}

static void sums(unsigned step) {
#pragma omp target teams distribute parallel for nowait depend(inout : total) reduction(+ : total)
  for (int term = 0; term < kTerms; ++term) total += step;
  wanted += kTerms * step;
}

static void loop(void (*region)(unsigned)) {
  for (unsigned step = 1; step <= kSteps; ++step) region(step);
}

static void loop_behind_host_task(void) {
  omp_event_handle_t event = (omp_event_handle_t)0;
#pragma omp task detach(event) depend(out : total)
  {
  }
  loop(copies_in);
  omp_fulfill_event(event);
}

// A task is held until a predecessor's copy to the host has finished.
static void loop_behind_copy(void) {
  static int result;
#pragma omp target nowait depend(inout : total) map(from : result)
  pause_us(200000), result = 1;
  loop(copies_in);
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
#pragma omp target data map(tofrom : total)
  {
    private_copies(0), copies_in(0), updates(0), sums(0);
#pragma omp taskwait
    if (strcmp(argv[1], "private") == 0) loop(private_copies);
    if (strcmp(argv[1], "copies") == 0) loop(copies_in);
    if (strcmp(argv[1], "sums") == 0) loop(sums);
    if (strcmp(argv[1], "updates") == 0) loop(updates);
    if (strcmp(argv[1], "held") == 0) loop_behind_copy();
    if (strcmp(argv[1], "blocked") == 0) loop_behind_host_task();
#pragma omp taskwait
  }
  EXPECT(total == wanted);
}
