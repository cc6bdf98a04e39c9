// Makes a queue, and then the call that its arguments name: a routine, an order and a count.
#include <sluice/linalg.h>
#include <string.h>

#include "test.h"

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  sluice_queue queue;
  if (sluice_queue_create(0, &queue)) return puts(sluice_last_error()), 1;
  if (argc < 4) return 0;
  const int n = (int)strtol(argv[2], NULL, 10), count = (int)strtol(argv[3], NULL, 10);
  const ptrdiff_t elements = (ptrdiff_t)n * n, values = (ptrdiff_t)n * count;
  // Nothing touches the matrices, and the fake driver's memory is the host's.
  double* a = omp_target_alloc(sizeof(double), 0);
  double* w = omp_target_alloc(values * sizeof(double), 0);
  const int is_syev = strncmp(argv[1], "syev", 4) == 0;
  if (is_syev) {
    EXPECT(!sluice_dsyev_strided_batched(argv[1][4], 'L', n, a, n, elements, w, n, NULL, count,
                                         queue));
  } else if (strcmp(argv[1], "gels") == 0) {
    EXPECT(
        !sluice_dgels_strided_batched('N', n, n, 1, a, n, elements, w, n, n, NULL, count, queue));
  } else {
    EXPECT(!sluice_dpotrf_strided_batched(argv[1][5], n, a, n, elements, NULL, count, queue));
  }
  if (sluice_queue_destroy(queue)) return puts(sluice_last_error()), 1;
  for (ptrdiff_t i = 0; i < values && is_syev; ++i) EXPECT(w[i] == 1);
  puts("done");
}
