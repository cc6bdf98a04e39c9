// Regions keep their order in, before and after untied, final, looped and cancelled tasks.
//
// RUN: env OMP_CANCELLATION=true %run %t
#include <atomic>

#include "test.h"

namespace {

std::atomic<int> live_objects;

struct Counted {
  Counted() { ++live_objects; }
  Counted(const Counted& /*other*/) { ++live_objects; }
  ~Counted() { --live_objects; }
};

void append(int* x, int digit) {
#pragma omp target nowait depend(inout : x[0]) map(tofrom : x[0 : 1])
  {
    const int seen = *x;
    pause_us(1000);
    *x = seen * 10 + digit;
  }
}

void scenarios() {
  int x = 0;
  const Counted counted;
  append(&x, 1);
#pragma omp task untied depend(inout : x) shared(x) firstprivate(counted)
  {
    append(&x, 2);
#pragma omp taskyield
    append(&x, 3);
#pragma omp taskwait
  }
  append(&x, 4);
#pragma omp task final(true) depend(inout : x) shared(x)
  {
    append(&x, 5);
    EXPECT(x == 12345);
  }
#pragma omp taskwait

  int many[20] = {};
#pragma omp taskloop grainsize(1) shared(many) firstprivate(counted)
  for (int& each : many) {
    append(&each, 6);
    append(&each, 7);
  }
  for (const int each : many) EXPECT(each == 67);

  // Whichever of these are discarded, the group ends, and no region overtakes another.
  x = 0;
#pragma omp taskgroup
  {
    append(&x, 1);
#pragma omp task depend(inout : x)
    {
#pragma omp cancel taskgroup
    }
#pragma omp task depend(inout : x)
    pause_us(1000);
    append(&x, 2);
  }
  EXPECT(x == 12 || x == 1);
}

}  // namespace

int main() {
  scenarios();
  for (int round = 0; round < 10; ++round) {
#pragma omp parallel num_threads(3)
#pragma omp single
    scenarios();
  }
  EXPECT(live_objects == 0);
}
