// A strided update moves its elements and no others.
//
// UNSUPPORTED: emulated
// BUILD: %cc %s -o %t
// BUILD: %cc %s '-DDEFERRED=nowait depend(inout : cube)' -o %t.deferred
// RUN: %run %t
// RUN: %run %t.deferred
#include "test.h"

#ifndef DEFERRED
#define DEFERRED
#endif

enum { kPlanes = 4, kRows = 10, kColumns = 20, kCells = kPlanes * kRows * kColumns };
static int cube[kPlanes][kRows][kColumns];
static int* const cells = &cube[0][0][0];

struct Range {
  int first, count, step;
};

static int in(struct Range range, int i) {
  i -= range.first;
  return i >= 0 && i % range.step == 0 && i / range.step < range.count;
}

// The device has 1 + the index in each cell, and the host 0.
static void reset(void) {
  for (int i = 0; i < kCells; ++i) cells[i] = 1 + i;
#pragma omp target update to(cube)
  for (int i = 0; i < kCells; ++i) cells[i] = 0;
}

// Only the section has been copied, in the direction given.
static void expect_copied(int to_device, struct Range planes, struct Range rows,
                          struct Range columns) {
#pragma omp taskwait
#pragma omp target update from(cube) if (to_device)
  for (int i = 0; i < kCells; ++i) {
    const int inside = in(planes, i / kColumns / kRows) && in(rows, i / kColumns % kRows) &&
                       in(columns, i % kColumns);
    EXPECT(cells[i] == (inside != to_device ? 1 + i : 0));
  }
  reset();
}

#define R(first, count, step) \
  (struct Range) { first, count, step }

int main(int argc, char** argv) {
#pragma omp target enter data map(alloc : cube)
  reset();
#pragma omp target update from(cube[1 : 2][2 : 3][4 : 5]) DEFERRED
  expect_copied(0, R(1, 2, 1), R(2, 3, 1), R(4, 5, 1));
#pragma omp target update to(cube[0 : 2 : 2][0 : 3 : 3][2 : 4 : 3]) DEFERRED
  expect_copied(1, R(0, 2, 2), R(0, 3, 3), R(2, 4, 3));
#pragma omp target update from(cube[0 : kPlanes][0 : kRows][19 : 1]) DEFERRED
  expect_copied(0, R(0, kPlanes, 1), R(0, kRows, 1), R(19, 1, 1));
#pragma omp target update to(cube[1 : 3][0 : 1][0 : 1]) DEFERRED
  expect_copied(1, R(1, 3, 1), R(0, 1, 1), R(0, 1, 1));

  // With a length that is not a constant, clang does not say how many dimensions there are.
  for (int n = argc; n <= 5; ++n) {
#pragma omp target update from(cube[1 : 2][0 : 1][3 : n]) DEFERRED
    expect_copied(0, R(1, 2, 1), R(0, 1, 1), R(3, n, 1));
#pragma omp target update to(cube[2 : 2][1 : n][1 : n : 2]) DEFERRED
    expect_copied(1, R(2, 2, 1), R(1, n, 1), R(1, n, 2));
  }
  for (int n = argc; n <= kColumns; n += 9) {
#pragma omp target update from(cube[1 : 1][0 : 1][1 : n]) DEFERRED
    expect_copied(0, R(1, 1, 1), R(0, 1, 1), R(1, n, 1));
  }

#if __clang_major__ >= 22  // Clang 19 drops the stride of a single dimension.
  int* p = cells;
#pragma omp target update from(p[3 : 5 : 4]) DEFERRED
  expect_copied(0, R(0, 1, 1), R(0, 1, 1), R(3, 5, 4));
#endif
}
