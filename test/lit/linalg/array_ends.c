// No complex routine reads beyond an array, as some of OpenBLAS's would.
//
// REQUIRES: host, clang-19
// BUILD: %plain_cc %s -o %t
// RUN: %run %t
#include <sluice/linalg.h>
#include <sys/mman.h>

#include "test.h"

typedef sluice_complex_double Complex;

enum { kGuard = 1 << 16, kRoom = 1 << 17 };

/// So many elements, with memory that cannot be read just after them, or else just before them.
static Complex* guarded(int count, int at_end) {
  char* const all = mmap(NULL, kRoom + 2 * kGuard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(all != MAP_FAILED && !mprotect(all + kGuard, kRoom, PROT_READ | PROT_WRITE));
  Complex* const first = (Complex*)(all + kGuard + (at_end ? kRoom - count * sizeof(Complex) : 0));
  for (int i = 0; i < count; ++i) first[i] = (double)(i * i % 101) + (i == 0);
  return first;
}

int main(void) {
  sluice_queue q = NULL;
  EXPECT(!sluice_queue_create(0, &q));
  static double values[70];
  Complex sum = 0;
  for (int n = 66; n < 70; ++n) {
    for (int step = -2; step <= 2; step += 4) {
      Complex* const x = guarded(2 * n - 1, step > 0);
      EXPECT(!sluice_zdotu(n, x, step, x, step, &sum, q));
      EXPECT(!sluice_zgemv('N', n, n, 1, guarded(n * n, 1), n, x, step, 0, guarded(n, 1), 1, q));
    }
    EXPECT(!sluice_zheevd('V', 'U', n, guarded(n * n, 1), n, values, NULL, q));
    EXPECT(!sluice_zheevj('N', 'U', n, guarded(n * n, 1), n, values, NULL, q));
    EXPECT(!sluice_zgels('N', 7, n, 1, guarded(7 * n, 1), 7, guarded(n, 1), n, NULL, q));
    EXPECT(!sluice_zgesvdj('S', n, n, guarded(n * n, 1), n, values, guarded(n * n, 1), n,
                           guarded(n * n, 1), n, NULL, q));
  }
  EXPECT(!sluice_queue_destroy(q) && values[0] > 0 && sum != 0);
}
