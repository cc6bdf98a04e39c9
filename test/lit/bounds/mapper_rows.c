// Many small rows that a mapper maps take less than 2 KiB of host memory each, and few transfers.
//
// UNSUPPORTED: sanitizer
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 %run %t nowait 2>&1 | FileCheck %s
// CHECK: sluice: transfers to device: {{[0-9]?[0-9]?[0-9]$}}
// CHECK: sluice: transfers from device: {{[0-9]?[0-9]?[0-9]$}}
#include <sys/resource.h>

#include "test.h"

enum { kRows = 100000 };

struct Row {
  int length;
  double* values;
};
#pragma omp declare mapper(struct Row row) map(row, row.values[0 : row.length])

static struct Row rows[kRows];

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char** argv) {
  for (int i = 0; i < kRows; ++i) rows[i] = (struct Row){4, calloc(4, sizeof(double))};
#pragma omp target nowait
  {
  }
#pragma omp taskwait
  const long before = peak_kib();
  struct Row* all = rows;
  // NOLINTNEXTLINE(bugprone-branch-clone): they differ in their directives.
  if (argc > 1) {
#pragma omp target nowait map(tofrom : all[0 : kRows])
    for (int i = 0; i < kRows; ++i) all[i].values[3] = i;
#pragma omp taskwait
  } else {
#pragma omp target map(tofrom : all[0 : kRows])
    for (int i = 0; i < kRows; ++i) all[i].values[3] = i;
  }
  printf("%ld bytes a row\n", (peak_kib() - before) * 1024 / kRows);
  EXPECT(peak_kib() - before < 2L * kRows);
  for (int i = 0; i < kRows; ++i) EXPECT(rows[i].values[3] == i);
}
