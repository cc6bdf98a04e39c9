// What `sluice check` must not report, and how it ends when it finds nothing. The random programs
// have the many ways to order two constructs.
//
// REQUIRES: overlap
// UNSUPPORTED: sanitizer
// BUILD: %cc -gline-tables-only %s -o %t
// DEFINE: %{status} = sh -c 'expected=$1; shift; timeout -k 5 60 "$@" 2>&1; test $? = $expected' sh
// RUN: %{status} 0 %{sluice} check %t | FileCheck %s
// CHECK: {{^}}sluice check: no race in {{[0-9]+}} constructs, {{[1-9][0-9]*}} of them deferred
// CHECK-NOT: {{.}}

// RUN: %{status} 7 %{sluice} check sh -c '%t && %t && exit 7' | FileCheck %s
// RUN: %{status} 143 %{sluice} check %t killed | FileCheck %s --check-prefix KILLED
// KILLED: sluice check: no race until the program ended early
// RUN: %{status} 3 env SLUICE_SCHEDULER=libomp %{sluice} check %t | FileCheck %s --check-prefix SLOW
// SLOW: Note: The check stopped early, since the path is slow (SLUICE_SCHEDULER=libomp).
// RUN: %{status} 3 %{sluice} check true | FileCheck %s --check-prefix NOTHING
// NOTHING: sluice check: nothing was checked
// RUN: %{status} 127 %{sluice} check %t.absent | FileCheck %s --check-prefix ABSENT
// ABSENT: sluice: error: cannot run
// RUN: %{status} 2 %{sluice} check --no-reruns | FileCheck %s --check-prefix USAGE
// USAGE: sluice: error: check needs a program
// RUN: not env SLUICE_CHECK_FILE=%t.absent %run %t 2>&1 | FileCheck %s --check-prefix BY-HAND
// BY-HAND: SLUICE_CHECK_FILE: cannot write {{.*}}; `sluice check` sets this variable
#include <pthread.h>
#include <signal.h>

#include "test.h"

enum { kSize = 64, kParts = 4 };

static int table[kSize], parts[kParts][kSize];

static void readers(void) {
  for (int k = 0; k < kParts; ++k) {
    int* part = parts[k];
#pragma omp target nowait map(tofrom : table) map(from : part[0 : 1])
    part[0] = table[k];
  }
#pragma omp taskwait
}

// Each chain maps the table, and the reference count decides which of them copies it.
static void shared_table(int overlaps) {
  for (int stage = 0; stage < 3 * kParts; ++stage) {
    const int step = overlaps ? stage / kParts : stage % 3;
    int* part = parts[overlaps ? stage % kParts : stage / 3];
    if (step == 0) {
#pragma omp target enter data nowait map(to : table, part[0 : kSize]) depend(out : part[0])
    } else if (step == 1) {
#pragma omp target nowait depend(inout : part[0])
      part[1] += table[1];
    } else {
#pragma omp target exit data nowait map(release : table) map(from : part[0 : kSize]) \
    depend(inout : part[0])
    }
  }
#pragma omp taskwait
}

static void atomic_updates(void) {
  int count = 0;
#pragma omp target data map(tofrom : count)
  {
    for (int k = 0; k < kParts; ++k) {
#pragma omp target nowait map(tofrom : count) depend(inoutset : count)
#pragma omp atomic
      ++count;
    }
#pragma omp taskwait
  }
  EXPECT(count == kParts);
}

// The columns of a matrix lie between each other.
static void strided_updates(void) {
#pragma omp target data map(to : parts)
  {
#pragma omp target
    for (int k = 0; k < kParts; ++k) parts[k][2] = parts[k][3] = k + 9;
#pragma omp target update from(parts[0 : kParts][2 : 1]) nowait
#pragma omp target update from(parts[0 : kParts][3 : 1]) nowait
    parts[1][4] = 1;
#pragma omp taskwait
  }
}

// Each successor changes what the copy before it has read.
static void successors_on_the_host(void) {
  int* heap = calloc(kSize, sizeof *heap);
#pragma omp target nowait map(to : heap[0 : kSize]) depend(in : heap[0])
  ++heap[0];
#pragma omp target nowait if (0) depend(inout : heap[0])
  ++heap[1];
#pragma omp target nowait map(to : heap[0 : kSize]) depend(in : heap[0])
  ++heap[0];
#pragma omp task depend(inout : heap[0])
  free(heap);
#pragma omp taskwait
}

// Each turn gets the addresses that the one before has given back.
static void reused_addresses(void) {
  for (int k = 0; k < kParts; ++k) {
    int* heap = calloc(kSize, sizeof *heap);
    int* memory = omp_target_alloc(sizeof table, 0);
#pragma omp target nowait map(tofrom : heap[0 : kSize]) is_device_ptr(memory) depend(out : parts[k])
    memory[0] = heap[0] = k + 1;
#pragma omp task depend(in : parts[k])
    {
      free(heap);
      omp_target_free(memory, 0);
    }
  }
#pragma omp taskwait
}

static void* change_table(void* unused) {
#pragma omp target nowait
  ++table[0];
  return NULL;
}

static void threads_in_turn(void) {
  for (int k = 0; k < 2; ++k) {
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, change_table, NULL) == 0 &&
           pthread_join(thread, NULL) == 0);
  }
}

int main(int argc, char** argv) {
  for (int i = 0; i < kSize; ++i) table[i] = i;
  readers();
  shared_table(0);
  shared_table(1);
  EXPECT(parts[2][0] == 2 && parts[2][1] == 2);
  atomic_updates();
  strided_updates();
  successors_on_the_host();
  reused_addresses();
  threads_in_turn();
  if (argc > 1) raise(SIGTERM);
}
