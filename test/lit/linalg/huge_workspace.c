// LAPACK counts its workspace in 32 bits. A call that would run past a wrapped size fails cleanly,
// and touches no operand; one that would not still works.
//
// REQUIRES: clang-19, host, !sanitizer
// BUILD: %plain_cc %s -o %t
// RUN: env SLUICE_MEMORY_LIMIT_MIB=64 %run %t
#include <sluice/linalg.h>
#include <string.h>
#include <sys/mman.h>

#include "test.h"

static sluice_queue queue;
static int info;

static void expect_failure(sluice_status status, const char* cause) {
  EXPECT(status == SLUICE_SUCCESS && sluice_queue_synchronize(queue) == SLUICE_DEVICE_FAILURE);
  EXPECT(info == -1 && strstr(sluice_last_error(), cause));
}

static void open_column(float* column) { EXPECT(!mprotect(column, 4096, PROT_READ | PROT_WRITE)); }

int main(void) {
  const char* const wraps = "workspace would have over 2^31 elements";
  float* const a =
      mmap(NULL, (size_t)1 << 38, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  EXPECT(a != MAP_FAILED && !sluice_queue_create(0, &queue));
  const int orders[] = {32767, 40000, 50000};
  for (int i = 0; i < 3; ++i)
    expect_failure(sluice_ssyevd('V', 'L', orders[i], a, orders[i], a, &info, queue), wraps);
  expect_failure(sluice_dsyevd('V', 'L', 32767, (double*)a, 32767, (double*)a, &info, queue),
                 wraps);
  expect_failure(sluice_ssyevd('V', 'L', 32766, a, 32766, a, &info, queue), "out of memory");

  const int wide = (1 << 27) + 1000;
  expect_failure(sluice_sgeqrf(200, wide, a, 200, a, &info, queue), wraps);
  expect_failure(sluice_sormqr('L', 'N', 40, wide, 40, a, 40, a, a, 40, &info, queue), wraps);
  expect_failure(sluice_sgels('N', 40, 40, wide, a, 40, a, 40, &info, queue), wraps);
  expect_failure(
      sluice_sgesvdj('S', 140000, 66000, a, 140000, a, a, 140000, a, 66000, &info, queue), wraps);
  // With few reflectors, it needs only one element for each column.
  expect_failure(sluice_sgeqrf(2, wide, a, 2, a, &info, queue), "out of memory");

  // The leading dimension counts too, but only for the vectors.
  const int far = 1 << 30;
  float s[2], u[8], v[4];
  open_column(a);
  open_column(a + far);
  a[0] = 2;
  a[far + 1] = 1;
  expect_failure(sluice_sgesvdj('S', 4, 2, a, far, s, u, 4, v, 2, &info, queue), wraps);
  EXPECT(!sluice_sgesvdj('N', 4, 2, a, far, s, u, 4, v, 2, &info, queue));
  EXPECT(!sluice_queue_destroy(queue) && s[0] == 2 && s[1] == 1);
}
