// Naming one array section in both a to and a from clause of a construct acts
// like tofrom, whichever clause comes first.
//
// RUN: %run %t
#include "test.h"

enum { N = 32 };

int main(void) {
  int* v = malloc(N * sizeof *v);
  for (int i = 0; i < N; i++) v[i] = i;
#pragma omp target map(to : v[0 : N]) map(from : v[0 : N]) nowait
  for (int i = 0; i < N; i++) v[i] += 100;
#pragma omp taskwait
  for (int i = 0; i < N; i++) EXPECT(v[i] == i + 100);

  for (int i = 0; i < N; i++) v[i] = -i;
#pragma omp target map(from : v[0 : N]) map(to : v[0 : N]) nowait
  for (int i = 0; i < N; i++) v[i] += 7;
#pragma omp taskwait
  for (int i = 0; i < N; i++) EXPECT(v[i] == 7 - i);
  EXPECT(!omp_target_is_present(v, omp_get_default_device()));
  return 0;
}
