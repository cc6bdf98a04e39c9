// A region's small maps take one transfer each way, whatever their order, and the padding between
// them on the device reaches nothing on the host.
//
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// CHECK: regions: 2
// CHECK: transfers to device: 2
// CHECK-NEXT: transfers from device: 2
// CHECK-NEXT: bytes to device: 2120
// CHECK-NEXT: bytes from device: 1606
#include <string.h>

#include "test.h"

enum { kRow = 1024, kUntouched = 9 };

static char rows[6][kRow];

static void expect_row(int row, int bytes, int value) {
  for (int i = 0; i < kRow; ++i) EXPECT(rows[row][i] == (i < bytes ? value : kUntouched));
}

static void check_and_reset(void) {
  expect_row(0, 0, 0);
  expect_row(1, 3, 2 * kUntouched);
  expect_row(2, 300, kUntouched + 1);
  expect_row(3, 0, 0);
  expect_row(4, 0, 0);
  expect_row(5, 500, kUntouched + 2);
  memset(rows, kUntouched, sizeof rows);
}

#define MAPS                                                                           \
  map(to : a [0:3]) map(from : b [0:3]) map(tofrom : c [0:300]) map(alloc : d [0:700]) \
      map(to : e [0:257]) map(tofrom : f [0:500])

#pragma omp begin declare target
static void work(char* a, char* b, char* c, char* d, char* e, char* f) {
  for (int i = 0; i < 3; ++i) b[i] = (char)(a[i] + e[254 + i]);
  for (int i = 0; i < 300; ++i) c[i] += 1;
  for (int i = 0; i < 500; ++i) f[i] += 2;
  for (int i = 0; i < 700; ++i) d[i] = e[i % 257] = a[i % 3] = 0;
}
#pragma omp end declare target

int main(void) {
  char *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3], *e = rows[4], *f = rows[5];
  memset(rows, kUntouched, sizeof rows);
#pragma omp target MAPS
  work(a, b, c, d, e, f);
  check_and_reset();
#pragma omp target MAPS nowait
  work(a, b, c, d, e, f);
#pragma omp taskwait
  check_and_reset();
}
