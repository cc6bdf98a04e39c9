// Ways to ask for more device memory than there is.
#ifndef SLUICE_PRESSURE_H
#define SLUICE_PRESSURE_H

#include "test.h"

enum { kArrays = 6 };

static inline void add_one(char* array, size_t bytes) {
#pragma omp target nowait depend(inout : array[0]) map(tofrom : array[0 : bytes])
  {
    pause_us(1000);
    ++array[0], ++array[bytes - 1];
  }
}

// Two arrays of this size do not fit.
static inline void complete_under_pressure(size_t device_bytes) {
  const size_t bytes = device_bytes / 8 * 5;
  char* arrays[kArrays];
  for (int k = 0; k < kArrays; ++k) arrays[k] = (char*)calloc(bytes, 1);

  // The region and the release are held at first, since their entries have never run.
  for (int k = 0; k < kArrays; ++k) {
    char* array = arrays[k];
#pragma omp target enter data nowait depend(inout : array[0]) map(to : array[0 : bytes])
    add_one(array, bytes);
#pragma omp target exit data nowait depend(inout : array[0]) map(from : array[0 : bytes])
  }
#pragma omp taskwait
  for (int k = 0; k < 2 * kArrays; ++k) add_one(arrays[k % kArrays], bytes);
#pragma omp taskwait

  // Each region gets its first half, and then finds that another thread has the rest.
#pragma omp parallel for num_threads(3)
  for (int k = 0; k < kArrays; ++k) {
    char *front = arrays[k], *back = front + bytes / 2;
    for (int round = 0; round < 3; ++round) {
#pragma omp target map(tofrom : front[0 : bytes / 2], back[0 : bytes / 2])
      ++front[0], ++back[bytes / 2 - 1];
    }
  }
  for (int k = 0; k < kArrays; ++k) EXPECT(arrays[k][0] == 6 && arrays[k][bytes - 1] == 6);

  // An allocation waits for pending frees, and takes the place of cached blocks of other sizes.
  const int device = omp_get_default_device();
  add_one(arrays[0], bytes);
  void* const most = omp_target_alloc(device_bytes / 4 * 3, device);
  EXPECT(most != NULL);
  EXPECT(omp_target_alloc(bytes, device) == NULL);
  omp_target_free(most, device);
  add_one(arrays[0], bytes);
#pragma omp taskwait
  EXPECT(arrays[0][0] == 8);
  for (int k = 0; k < kArrays; ++k) free(arrays[k]);
}

#endif
