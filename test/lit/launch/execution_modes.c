// Each way that clang shapes a kernel runs every iteration once, blocking and deferred.
//
// BUILD: %cc %s -o %t
// BUILD: %cc %s %{least_optimisation} -o %t.unoptimised
// RUN: %run %t
// RUN: %run %t.unoptimised
#include "test.h"

enum { kLargest = 500000, kRow = 100 };
static int cells[kLargest];

static void expect_and_clear(int count, int value) {
  for (int i = 0; i < kLargest; ++i) {
    EXPECT(cells[i] == (i < count ? value : 0));
    cells[i] = 0;
  }
}

int main(void) {
  int* c = cells;
  const int sizes[] = {0, 1, 33, 1000, 102401, kLargest};
  for (int k = 0; k < 6; ++k) {
    const int n = sizes[k];
#pragma omp target teams distribute parallel for map(tofrom : c[0 : kLargest])
    for (int i = 0; i < n; ++i) c[i] += 1;
#pragma omp target teams distribute nowait depend(inout : c[0]) map(tofrom : c[0 : kLargest])
    for (int i = 0; i < n; ++i) c[i] += 2;
#pragma omp target parallel for nowait depend(inout : c[0]) map(tofrom : c[0 : kLargest])
    for (int i = 0; i < n; ++i) c[i] += 4;
#pragma omp target simd nowait depend(inout : c[0]) map(tofrom : c[0 : kLargest])
    for (int i = 0; i < n; ++i) c[i] += 8;
#pragma omp target teams loop depend(inout : c[0]) map(tofrom : c[0 : kLargest])
    for (int i = 0; i < n; ++i) c[i] += 16;
    expect_and_clear(n, 31);
  }

  // Sequential code around an inner parallel region makes a generic kernel.
#pragma omp target teams distribute map(tofrom : c[0 : kRow * kRow])
  for (long row = 0; row < kRow; ++row) {
    pause_us(1);
    c[row * kRow] += 1;
#pragma omp parallel for
    for (int i = 1; i < kRow; ++i) c[row * kRow + i] += c[row * kRow];
  }
  expect_and_clear(kRow * kRow, 1);

#pragma omp target teams ompx_bare num_teams(1) thread_limit(1) map(tofrom : c[0 : 1])
  c[0] += 5;
  expect_and_clear(1, 5);
}
