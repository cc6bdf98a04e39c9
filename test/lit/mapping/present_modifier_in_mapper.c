// A mapper that uses the present modifier finds data placed on the device by a
// deferred enter data, and does not copy it back early. Only the final exit
// data brings the result to the host.
//
// RUN: %run %t
#include "test.h"

struct Buffer {
  int n;
  double* p;
};
#pragma omp declare mapper(resident : struct Buffer b) map(present, tofrom : b, b.p[0 : b.n])

int main(void) {
  struct Buffer b = {100, calloc(100, sizeof(double))};
  double* original = b.p;
#pragma omp target enter data map(to : b, b.p[0 : 100]) nowait depend(out : b)
#pragma omp target map(mapper(resident), tofrom : b) nowait depend(inout : b)
  for (int i = 0; i < b.n; i++) b.p[i] = i + 0.5;
#pragma omp taskwait
  EXPECT(b.p == original && b.p[1] == 0);
#pragma omp target exit data map(from : b, b.p[0 : 100])
  EXPECT(b.p == original);
  for (int i = 0; i < 100; i++) EXPECT(b.p[i] == i + 0.5);
  EXPECT(!omp_target_is_present(original, omp_get_default_device()));
  return 0;
}
