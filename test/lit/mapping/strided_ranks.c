// Clang does not say how many dimensions a strided section has. Each form is found all the same,
// for every length and element, with and without the names that -g gives.
//
// UNSUPPORTED: emulated
// BUILD: %cc %s -DT=double -o %t.double
// BUILD: %cc %s -DT=float -o %t.float
// BUILD: %cc %s -DT=char -o %t.char
// BUILD: %cc %s -DT=short -g -o %t.short
// RUN: %run %t.double
// RUN: %run %t.float
// RUN: %run %t.char
// RUN: %run %t.short
// RUN: %if from-clang-22 %{ not %run %t.double member 2>&1 | FileCheck %s %}
// CHECK: sluice: error: target update: clang passed no description of a strided section
#include "test.h"

#ifndef T
#define T double
#endif

enum { kPlanes = 3, kRows = 4, kColumns = 8, kCells = kPlanes * kRows * kColumns };
static T cube[kPlanes][kRows][kColumns];
static T* const cells = &cube[0][0][0];

// The device has 1 + the index in each cell. The host has that only in this box, and gets 0 again.
static void expect_box(int line, int plane, int planes, int row, int rows, int column, int columns,
                       int step) {
  for (int i = 0; i < kCells; ++i) {
    const unsigned z = i / kColumns / kRows - plane, y = i / kColumns % kRows - row;
    const unsigned x = i % kColumns - column;
    const int inside = z < planes && y < rows && x % step == 0 && x / step < columns;
    expect(cells[i] == (inside ? 1 + i : 0), line, "only the section to be copied");
    cells[i] = 0;
  }
}

#define EXPECT_BOX(...) expect_box(__LINE__, __VA_ARGS__)

int main(int argc, char** argv) {
  for (int i = 0; i < kCells; ++i) cells[i] = (T)(1 + i);
#pragma omp target enter data map(to : cube)
  for (int i = 0; i < kCells; ++i) cells[i] = 0;

#pragma omp target update from(cube[1 : 2][2 : 1][0 : 1])
  EXPECT_BOX(1, 2, 2, 1, 0, 1, 1);
#pragma omp target update from(cube[0 : 1][0 : 4][0 : 1])
  EXPECT_BOX(0, 1, 0, 4, 0, 1, 1);
#pragma omp target update from(cube[1 : 2][1 : 2][1 : 1 : 2])
  EXPECT_BOX(1, 2, 1, 2, 1, 1, 2);
  for (int n = argc; n <= kColumns; ++n) {
#pragma omp target update from(cube[1 : 2][2 : 1][0 : n])
    EXPECT_BOX(1, 2, 2, 1, 0, n, 1);
#pragma omp target update from(cube[1 : 2][0 : 1][0 : n])
    EXPECT_BOX(1, 2, 0, 1, 0, n, 1);
    if (n > kColumns / 2) continue;
#pragma omp target update from(cube[1 : 2][1 : 2][1 : n : 2])
    EXPECT_BOX(1, 2, 1, 2, 1, n, 2);
#pragma omp target update from(cube[1 : 2][0 : n][0 : 1])
    EXPECT_BOX(1, 2, 0, n, 0, 1, 1);
    const int even = 2 * n - 2;
#pragma omp target update from(cube[1 : 2][1 : 2][even : /* the rest */ : 2])
    EXPECT_BOX(1, 2, 1, 2, even, (kColumns - even) / 2, 2);
#if __clang_major__ >= 22  // Clang 19 drops the stride of a single dimension.
    T* p = cells;
#pragma omp target update from(p[1 : n : 2])
    EXPECT_BOX(0, 1, 0, 1, 1, n, 2);
#endif
  }

#if __clang_major__ >= 22  // It gives each descriptor to the next item. Clang 19 crashes.
  struct {
    int x, y;
  } pair = {0};
  if (argc > 1) {
#pragma omp target update from(pair.x, cube[1 : 2][1 : 2][1 : 2], argc)
  }
#endif
}
