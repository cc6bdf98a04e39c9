// Transfers of many chunks arrive whole while others go through the same threads and queues.
//
// UNSUPPORTED: sanitizer
// RUN: env SLUICE_COPY_THREADS=3 %run %t
#include "test.h"

enum { kArrays = 3 };
static const long kLength = (9L << 20) + 1;  // 72 MiB, which is more than is enqueued at a time.

int main(void) {
  long* const all = malloc(kArrays * kLength * sizeof(long));
  for (long i = 0; i < kArrays * kLength; ++i) all[i] = i;
  for (int k = 1; k < kArrays; ++k) {
    long* const p = all + k * kLength;
#pragma omp target teams distribute parallel for nowait map(tofrom : p[0 : kLength])
    for (long i = 0; i < kLength; ++i) p[i] *= 3;
  }
#pragma omp target teams distribute parallel for map(tofrom : all[0 : kLength])
  for (long i = 0; i < kLength; ++i) all[i] *= 3;
#pragma omp taskwait
  for (long i = 0; i < kArrays * kLength; ++i) EXPECT(all[i] == 3 * i);
  free(all);
}
