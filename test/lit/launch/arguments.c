// Scalars of every type arrive, and so do more arguments than there are registers.
//
// RUN: %run %t | FileCheck %s
// CHECK: -3 300 -70000 5000000000 1.5 -2.25
// CHECK: weighted sums: 24682 24682
#include "test.h"

#define EIGHT(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7)
#define FORTY(X) EIGHT(X, a) EIGHT(X, b) EIGHT(X, c) EIGHT(X, d) EIGHT(X, e)
#define DECLARE(name) long name = ++next;
#define ADD(name) sum += ++weight * (name);

int main(int argc, char** argv) {
  signed char tiny = (signed char)(-3 * argc);
  short small = (short)(300 * argc);
  int medium = -70000 * argc;
  long large = 5000000000 * argc;
  float single = 1.5F * (float)argc;
  double twice = -2.25 * argc;
  long whole[4];
  double real[2];
#pragma omp target map(from : whole, real)
  {
    whole[0] = (long)tiny, whole[1] = small, whole[2] = medium, whole[3] = large;
    real[0] = single, real[1] = twice;
  }
  printf("%ld %ld %ld %ld %.1f %.2f\n", whole[0], whole[1], whole[2], whole[3], real[0], real[1]);

  long next = argc + 1;  // The values are 3 to 42, and their weights 2 to 41.
  FORTY(DECLARE)
  long on_device = 0;
#pragma omp target nowait map(from : on_device)
  {
    long sum = 2, weight = 1;
    FORTY(ADD)
    on_device = sum;
  }
  long on_host = 0;
#pragma omp parallel num_threads(2)
#pragma omp masked
  {
    long sum = 2, weight = 1;
    FORTY(ADD)
    on_host = sum;
  }
#pragma omp taskwait
  printf("weighted sums: %ld %ld\n", on_device, on_host);
}
