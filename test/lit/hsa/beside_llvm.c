// LLVM's runtimes pass on the agent too, which checks the agent. With LLVM's geometry, Sluice sends
// the same grids, memory sizes and arguments as they do.
//
// REQUIRES: agent
// UNSUPPORTED: sanitizer
//
// LLVM numbers its four host devices first, since the program has their image first.
// DEFINE: %{on_llvm} = env OMP_DEFAULT_DEVICE=4
// RUN: rm -rf %t.d && mkdir -p %t.d/19 %t.d/22 && cd %t.d
// RUN: ln -s /usr/lib/llvm-19/lib/libomptarget.so.19.1 19/libomptarget.so.19.1
// RUN: ln -s /usr/lib/llvm-22/lib/libomptarget.so.22.1 22/libomptarget.so.19.1
// RUN: %{on_llvm} SIMULATED_HSA_LOG=19.log sh -c 'LD_LIBRARY_PATH=19:$LD_LIBRARY_PATH timeout 60 %t'
// RUN: %{on_llvm} SIMULATED_HSA_LOG=22.log sh -c 'LD_LIBRARY_PATH=22:$LD_LIBRARY_PATH timeout 60 %t'
// RUN: env SIMULATED_HSA_LOG=sluice.log SLUICE_GEOMETRY=llvm %run %t
// RUN: cut -d' ' -f3- sluice.log > sent && count 7 < sent
// RUN: cut -d' ' -f3- 19.log | diff sent -
// RUN: cut -d' ' -f3- 22.log | diff sent -
#include "test.h"

enum { kLong = 300000 };
static int v[kLong];

static void add_one(int n) {
#pragma omp target teams distribute parallel for map(tofrom : v[0 : n])
  for (int i = 0; i < n; ++i) ++v[i];
}

int main(void) {
  add_one(10);
  add_one(1000);
  add_one(kLong);
  EXPECT(v[0] == 3 && v[999] == 2 && v[kLong - 1] == 1);

#pragma omp target teams distribute parallel for num_teams(3) thread_limit(64) map(v[0 : 1000])
  for (int i = 0; i < 1000; ++i) v[i] = i;

  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : v[0 : 1000])
  for (int i = 0; i < 1000; ++i) sum += v[i];
  EXPECT(sum == 499500);

#pragma omp target teams distribute map(v[0 : 20])
  for (int i = 0; i < 20; ++i) v[i] = -i;
  EXPECT(v[19] == -19);

  long whole = v[2] * 5000000000L, result = 0;
  double real = v[3];
#pragma omp target map(from : result)
  result = whole + (long)real;
  EXPECT(result == -10000000003L);
}
