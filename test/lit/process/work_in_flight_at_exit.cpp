// The end of a thread, and of the process, is a join. Static destructors can still offload.
//
// RUN: %run %t | FileCheck %s
// CHECK: after the thread: 2
// CHECK: at exit: 4
// CHECK: in a destructor: 6
#include <thread>

#include "test.h"

namespace {

int x;

void add_two() {
  for (int k = 0; k < 2; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    {
      pause_us(20000);
      ++x;
    }
  }
}

struct Last {
  ~Last() {
    printf("at exit: %d\n", x);
    add_two();
#pragma omp taskwait
    printf("in a destructor: %d\n", x);
  }
} last;

}  // namespace

int main() {
  std::thread(add_two).join();
  printf("after the thread: %d\n", x);
  add_two();
}
