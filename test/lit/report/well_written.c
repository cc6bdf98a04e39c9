// Programs that have nothing to mend get no finding, however small its loss. A limit on the queues
// is no fault of theirs, so with one the report may name that.
//
// UNSUPPORTED: thread
// BUILD: %cc %s -g -o %t
// DEFINE: %{traced} = env SLUICE_TRACE=%t.json %run %t
// DEFINE: %{check} = %{sluice} report --min-loss 0 %t.json | awk -f %S/Inputs/timeless.awk | grep -v '^1. All queues busy' | FileCheck %s --implicit-check-not='{{^[0-9]+\. |Note:}}' --check-prefix
// RUN: %{traced} pipeline && %{check} PIPELINE
// RUN: %{traced} stencil && %{check} STENCIL
// RUN: %{traced} convergence && %{check} CONVERGENCE
// RUN: %{traced} threads && %{check} THREADS
// RUN: %{traced} refill && %{check} REFILL
#include <string.h>

#include "test.h"

enum { kSize = 1 << 16, kParts = 4, kSteps = 6 };

static double parts[kParts][kSize], u[kSize], v[kSize];

// PIPELINE: Critical path: {{.*}} in 3 tasks
// PIPELINE: Transfers: 8, with 4.00 MiB
static void pipeline(void) {
  for (int k = 0; k < kParts; ++k) {
    double* const part = parts[k];
#pragma omp target enter data nowait depend(out : part[0]) map(to : part[0 : kSize])
#pragma omp target nowait depend(inout : part[0]) map(alloc : part[0 : kSize])
    ++part[0];
#pragma omp target exit data nowait depend(inout : part[0]) map(from : part[0 : kSize])
  }
#pragma omp taskwait
  EXPECT(parts[kParts - 1][0] == 1);
}

// STENCIL: Critical path: {{.*}} in 14 tasks
// STENCIL: Transfers: 2, with 1.00 MiB
static void stencil(void) {
#pragma omp target data map(tofrom : u) map(alloc : v)
  for (int step = 0; step < kSteps; ++step) {
#pragma omp target
    for (int i = 1; i < 100; ++i) v[i] = (u[i - 1] + u[i + 1]) / 2;
#pragma omp target
    for (int i = 1; i < 100; ++i) u[i] = v[i];
  }
}

// The second region shares no array with the first, but needs its result.
// CONVERGENCE: 48 B 6 from device well_written.c:[[#@LINE+5]] norm
static void convergence(void) {
  double norm = 64;
#pragma omp target data map(tofrom : u, v)
  while (norm > 1) {
#pragma omp target map(tofrom : norm)
    norm /= u[1] + 2;
#pragma omp target nowait firstprivate(norm)
    v[0] += norm;
#pragma omp taskwait
#pragma omp target
    u[0] = v[0];
  }
}

// THREADS: 2.00 MiB 4 to device well_written.c:[[#@LINE+5]] part[0:kSize]
static void threads(void) {
#pragma omp parallel for num_threads(2)
  for (int k = 0; k < kParts; ++k) {
    double* const part = parts[k];
#pragma omp target map(to : part[0 : kSize])
    ++part[0];
  }
}

// Each copy of the buffer has new contents.
// REFILL: 3.00 MiB 6 to device well_written.c:[[#@LINE+7]] buffer[0:kSize]
static void refill(void) {
  double* const buffer = llvm_omp_target_alloc_host(sizeof u, 0);
#pragma omp target data map(tofrom : u)
  for (int step = 0; step < kSteps; ++step) {
    buffer[0] = step;
    for (int i = 1; i < kSize; ++i) buffer[i] = (buffer[i - 1] / 3) + i;
#pragma omp target map(to : buffer[0 : kSize])
    u[0] += buffer[kSize - 1];
  }
  llvm_omp_target_free_host(buffer, 0);
}

int main(int argc, char** argv) {
  if (strcmp(argv[1], "pipeline") == 0) pipeline();
  if (strcmp(argv[1], "stencil") == 0) stencil();
  if (strcmp(argv[1], "convergence") == 0) convergence();
  if (strcmp(argv[1], "threads") == 0) threads();
  if (strcmp(argv[1], "refill") == 0) refill();
}
