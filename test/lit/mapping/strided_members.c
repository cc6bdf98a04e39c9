// Clang 22 passes enough to find a strided member of a struct, if it is the only member. Earlier
// releases do not. What cannot be found is an error, not a copy of other bytes.
//
// BUILD: %cc %s -o %t
// BUILD: %cc %s -fno-ident -o %t.nameless
// BUILD: %cc %s -fno-ident -DLENGTH=argc+1 -o %t.variable
// RUN: %if from-clang-22 %{ %run %t %} %else %{ not %run %t 2>&1 | FileCheck %s --check-prefix=OLD -DCLANG=%{clang} %}
// RUN: %if from-clang-22 %{ not %run %t two 2>&1 | FileCheck %s %}
// RUN: %if clang-22 %{ %run %t.nameless && %run %t.variable %}
// RUN: %if clang-20 || clang-21 %{ not %run %t.nameless 2>&1 | FileCheck %s --check-prefix=OLD '-DCLANG=20 or 21' %}
// RUN: %if clang-20 || clang-21 %{ not %run %t.variable 2>&1 | FileCheck %s --check-prefix=OLD '-DCLANG=20 or 21' %}
// OLD: sluice: error: target update: clang [[CLANG]] does not describe a strided section
// CHECK: sluice: error: target update: clang does not pass the address of a strided member
#include "test.h"

#ifndef LENGTH
#define LENGTH 2
#endif

struct Grid {
  double scale;
  int cells[4][6];
};

int main(int argc, char** argv) {
  struct Grid grid = {0};
#pragma omp target data map(to : grid)
  {
#pragma omp target
    for (int i = 0; i < 24; ++i) grid.cells[i / 6][i % 6] = 1 + i;
    if (argc > 1) {
#pragma omp target update from(grid.scale, grid.cells[1 : 2][3 : 2])
    }
#pragma omp target update from(grid.cells[1 : 2][3 : LENGTH])
  }
  for (int i = 0; i < 24; ++i) {
    const int inside = i == 9 || i == 10 || i == 15 || i == 16;
    EXPECT(grid.cells[i / 6][i % 6] == (inside ? 1 + i : 0));
  }
}
