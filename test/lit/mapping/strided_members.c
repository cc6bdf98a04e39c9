// Clang 22 passes enough to find a strided member of a struct, if it is the only member. Earlier
// releases do not. What cannot be found is an error, not a copy of other bytes.
//
// RUN: %if from-clang-22 %{ %run %t %} %else %{ not %run %t 2>&1 | FileCheck %s --check-prefix=OLD -DCLANG=%{clang} %}
// RUN: %if from-clang-22 %{ not %run %t two 2>&1 | FileCheck %s %}
// OLD: sluice: error: target update: clang [[CLANG]] does not describe a strided section
// CHECK: sluice: error: target update: clang does not pass the address of a strided member
#include "test.h"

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
#pragma omp target update from(grid.cells[1 : 2][3 : 2])
  }
  for (int i = 0; i < 24; ++i) {
    const int inside = i == 9 || i == 10 || i == 15 || i == 16;
    EXPECT(grid.cells[i / 6][i % 6] == (inside ? 1 + i : 0));
  }
}
