// Reference counts decide when data moves, in the blocking and in the deferred form of each
// construct. The device has its own memory, so a missing or extra copy changes a result.
//
// BUILD: %cc %s -o %t
// BUILD: %cc %s '-DDEFERRED=nowait depend(inout : v)' -o %t.deferred
// RUN: %run %t
// RUN: %run %t.deferred
#include "test.h"

#ifndef DEFERRED
#define DEFERRED
#endif

static int v[8];

static void add_on_device(int amount) {
#pragma omp target map(alloc : v[2 : 4]) DEFERRED
  {
    pause_us(500);
    for (int i = 2; i < 6; ++i) v[i] += amount;
  }
}

static int present(const int* element) {
#pragma omp taskwait
  return omp_target_is_present(element, omp_get_default_device());
}

int main(void) {
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 8; ++i) v[i] = i;
#pragma omp target enter data map(to : v[2 : 4]) DEFERRED
    EXPECT(present(&v[2]) && !present(&v[1]) && !present(&v[6]));
    v[2] = 50;
#pragma omp target enter data map(to : v[2 : 4]) DEFERRED
    add_on_device(100);
#pragma omp target exit data map(from : v[2 : 4]) DEFERRED
    EXPECT(present(&v[2]) && v[2] == 50 && v[3] == 3);  // Neither was the first or the last.

#pragma omp target update from(v[3 : 2]) DEFERRED
    EXPECT(present(&v[2]) && v[2] == 50 && v[3] == 103 && v[4] == 104 && v[5] == 5);
#pragma omp target update to(v[2 : 1]) DEFERRED
    add_on_device(1000);
#pragma omp target exit data map(from : v[2 : 4]) DEFERRED
    EXPECT(!present(&v[2]));
    EXPECT(v[1] == 1 && v[2] == 1050 && v[3] == 1103 && v[5] == 1105 && v[6] == 6);

#pragma omp target data map(to : v)
    {
      v[2] = 7;
#pragma omp target enter data map(always, to : v[2 : 1]) DEFERRED
      add_on_device(1);
#pragma omp target exit data map(always, from : v[2 : 1]) DEFERRED
      EXPECT(present(v) && v[2] == 8 && v[3] == 1103);
    }
    EXPECT(!present(v) && v[3] == 1103);

#pragma omp target enter data map(alloc : v) DEFERRED
#pragma omp target enter data map(alloc : v) DEFERRED
#pragma omp target exit data map(delete : v) DEFERRED
    EXPECT(!present(v));
#pragma omp target update from(v) DEFERRED
#pragma omp target exit data map(from : v) DEFERRED
    EXPECT(!present(v) && v[3] == 1103);  // Absent data is left alone.
  }
}
