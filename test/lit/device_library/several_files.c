// A kernel's state reaches functions in other files and in archives. A shared library that was
// built with LLVM's device library runs in the same process.
//
// BUILD: %cc -c %S/Inputs/orphans.c -o %t.orphans.o && rm -f %t.a && ar rcs %t.a %t.orphans.o
// BUILD: %cc_gpu --offload-arch=%{gpu} -gline-tables-only -shared -fPIC -Dsum_below=by_llvms %S/Inputs/summing.c -o %t.so
// BUILD: %cc %s %S/Inputs/summing.c %t.a -L%T -l:%basename_t.tmp.so -Wl,-rpath,'$ORIGIN' -o %t
// RUN: %run %t
#include "Inputs/checks.h"

#pragma omp begin declare target
void share_loop(struct Visits* visits, int n);
long sum_in_parallel(int n);
#pragma omp end declare target

long sum_below(int n);
long by_llvms(int n);

static struct Visits v;

int main(void) {
#pragma omp target parallel num_threads(40) map(v)
  share_loop(&v, 500);
  EXPECT(each_ran(&v, 500, 1));
  EXPECT_FOR(i, 500, v.thread[i] == i / 2 % 40);

  long sum = 0;
#pragma omp target map(sum)
  sum = sum_in_parallel(100);
  EXPECT(sum == 500);

  EXPECT(sum_below(40000) == 799980000 && by_llvms(40000) == 799980000);
}
