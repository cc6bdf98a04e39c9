// A loop may be as long as its counter's type allows, less one stride if that is unsigned. It may
// have more threads than that type can count.
//
// UNSUPPORTED: interpreted
// RUN: %run %t
#include <limits.h>

#include "test.h"

#define PRAGMA(text) _Pragma(#text)
#define CHECK_SUM(Counter, length, clauses)                                     \
  do {                                                                          \
    const Counter n = (length);                                                 \
    unsigned long sum = 0;                                                      \
    PRAGMA(omp target teams distribute parallel for reduction(+ : sum) clauses) \
    for (Counter i = 0; i < n; ++i) sum += i;                                   \
    EXPECT(sum == (unsigned long)((__uint128_t)n * (n - 1) / 2));               \
  } while (0)

int main(int argc, char** argv) {
  const int zero = argc - 1;
  CHECK_SUM(int, INT_MAX - zero, );
  CHECK_SUM(unsigned, UINT_MAX - 12800 - zero, num_teams(100));
  CHECK_SUM(long, 5000000000L - zero, );
  CHECK_SUM(int, 100000 - zero, num_teams(5000000) thread_limit(1024));
}
