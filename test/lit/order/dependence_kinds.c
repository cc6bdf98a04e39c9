// mutexinoutset, inoutset, depobj and omp_all_memory order regions as they order host tasks.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  for (int round = 0; round < 3; ++round) {
    int count = 0, parts[4] = {0}, total = 0;
    omp_depend_t reads_parts;
#pragma omp depobj(reads_parts) depend(in : parts)
#pragma omp target data map(tofrom : count, parts, total)
    {
      for (int k = 0; k < 4; ++k) {
#pragma omp target nowait depend(mutexinoutset : count) map(alloc : count)
        {
          const int seen = count;
          pause_us(1000);
          count = seen + 1;
        }
#pragma omp target nowait depend(inoutset : parts) map(alloc : parts)
        {
          pause_us(2000);
          parts[k] = k + 1;
        }
      }
#pragma omp target nowait depend(depobj : reads_parts) map(alloc : parts, total)
      {
        pause_us(1000);
        total = parts[0] + parts[1] + parts[2] + parts[3];
      }
#pragma omp target nowait depend(inout : omp_all_memory) map(alloc : count, total)
      total *= count;
#pragma omp taskwait
    }
    EXPECT(total == 40);
  }
}
