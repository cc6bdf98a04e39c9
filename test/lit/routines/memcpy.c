// omp_target_alloc and omp_target_memcpy, between every pair of places.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  const int host = omp_get_initial_device(), last = omp_get_num_devices() - 1;
  const int from[4] = {1, 2, 3, 4};
  int back[4] = {0};
  int* a = omp_target_alloc(sizeof from, 0);
  int* b = omp_target_alloc(sizeof from, last);
  EXPECT(omp_target_memcpy(a, from, sizeof from, 0, 0, 0, host) == 0);
  EXPECT(omp_target_memcpy(b, a, 2 * sizeof(int), sizeof(int), 2 * sizeof(int), last, 0) == 0);
  EXPECT(omp_target_memcpy(back, b, 2 * sizeof(int), 0, sizeof(int), host, last) == 0);
  EXPECT(omp_target_memcpy(back, from, sizeof(int), 3 * sizeof(int), 0, host, host) == 0);
  EXPECT(back[0] == 3 && back[1] == 4 && back[2] == 0 && back[3] == 1);

  EXPECT(omp_target_memcpy(a, from, sizeof from, 0, 0, host + 1, host) != 0);
  EXPECT(omp_target_memcpy(NULL, from, sizeof from, 0, 0, 0, host) != 0);
  EXPECT(omp_target_alloc(8, host + 1) == NULL && omp_target_alloc(0, 0) == NULL);
  EXPECT(omp_get_mapped_ptr(back, host) == back && omp_get_mapped_ptr(back, host + 1) == NULL);
  omp_target_free(a, 0);
  omp_target_free(b, last);
  omp_target_free(NULL, 0);
}
