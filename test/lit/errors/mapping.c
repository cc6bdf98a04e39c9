// A mapping error names the construct, the variable and the mapping that is in its way.
//
// BUILD: %cc %s -g -o %t
// BUILD: %cc %s -o %t.stripped
// RUN: not %run %t o 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not %run %t.stripped o 2>&1 | FileCheck %s --check-prefix=STRIPPED
// RUN: not %run %t s 2>&1 | FileCheck %s --check-prefix=STRUCT
// RUN: not %run %t g 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: not %run %t p 2>&1 | FileCheck %s --check-prefix=PRESENT
// RUN: not %run %t u 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: not %run %t n 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: env LIBOMPTARGET_INFO=4 not %run %t u 2>&1 | FileCheck %s --check-prefix=TABLE
// TABLE: sluice: info: device 0 has:
// TABLE: 'v[0:4]'
// TABLE: sluice: error:
#include "test.h"

int table[4];
#pragma omp declare target enter(table)

struct Pair {
  int first, second, third;
};

int main(int argc, char** argv) {
  // OVERLAP: sluice: error: target at {{.*}}mapping.c:[[#@LINE+9]]: 'v[2:4]' (16 bytes at {{.*}}, declared at {{.*}}mapping.c:[[#@LINE+1]]) is partly mapped on device 0 already, as 'v[0:4]' (16 bytes at {{.*}}), mapped by target data or target enter data at {{.*}}mapping.c:[[#@LINE+5]]
  int v[8] = {0};
  int* p = table;
  struct Pair pair = {0};
  const long length = -argc;
#pragma omp target enter data map(to : v[0 : 4])
  switch (argv[1][0]) {
    case 'o':
      // STRIPPED: sluice: error: target in main at line [[#@LINE+1]]: 16 bytes at {{.*}} is partly mapped {{.*}}; compile with -g
#pragma omp target map(v[2 : 4])
      v[2] = 1;
      break;
    case 's': {
#pragma omp target enter data map(to : pair.first, pair.second) nowait
#pragma omp taskwait
      // STRUCT: sluice: error: {{.*}}mapping.c:[[#@LINE+1]]: 'pair' (8 bytes {{.*}} as 'pair' (8 bytes {{.*}}, mapped by target enter data at {{.*}}mapping.c:[[#@LINE-2]]
#pragma omp target enter data map(to : pair.second, pair.third)
      break;
    }
    case 'g': {
      // GLOBAL: 'p[1:4]' {{.*}} already, as 'table' (16 bytes at {{.*}}), mapped by declare target
#pragma omp target enter data map(to : p[1 : 4])
      break;
    }
    case 'p':
      // PRESENT: sluice: error: target at {{.*}}: 'pair' (12 bytes at {{.*}}) has the present modifier but is not mapped on device 0{{$}}
#pragma omp target map(present, to : pair)
      pair.first = 1;
      break;
    case 'u': {
      // UPDATE: sluice: error: target update at {{.*}}: 'v' (32 bytes {{.*}} is not mapped on device 0, except in part as 'v[0:4]'
#pragma omp target update from(present : v)
      break;
    }
    default: {
      // NEGATIVE: sluice: error: {{.*}} 'p[0:length]' {{.*}} has a negative length
#pragma omp target enter data map(to : p[0 : length])
    }
  }
}
