// Dependences and overlapping copies order regions on different devices too.
//
// REQUIRES: host
// RUN: %run %t
#include "test.h"

// A copy out waits for a copy in that is still reading: that cannot see the second of two
// updates without the first.
static void update_during_upload(int pause) {
  enum { kLength = 8 << 20 };
  int* v = calloc(kLength, sizeof *v);
  int ends[2] = {-1, -2};
#pragma omp target data device(1) map(alloc : v[0 : kLength])
  {
#pragma omp target device(1)
    v[0] = v[kLength - 1] = 1;
#pragma omp target enter data device(0) nowait map(to : v[0 : kLength])
    pause_us(pause);
#pragma omp target update device(1) from(v[0 : 1])
#pragma omp target update device(1) from(v[kLength - 1 : 1])
#pragma omp taskwait
  }
#pragma omp target device(0) map(from : ends)
  {
    ends[0] = v[0];
    ends[1] = v[kLength - 1];
  }
  EXPECT(ends[0] >= ends[1]);
#pragma omp target exit data device(0) map(delete : v[0 : kLength])
  free(v);
}

int main(void) {
  const int devices = omp_get_num_devices();
  EXPECT(devices == 4);
  int each[4] = {0};
  for (int device = 0; device < devices; ++device) {
#pragma omp target nowait device(device) map(tofrom : each)
    {
      pause_us(2000);
      each[device] = device + 1;
    }
  }
#pragma omp taskwait
  for (int device = 0; device < devices; ++device) EXPECT(each[device] == device + 1);

  for (int pause = 500; pause <= 32000; pause *= 4) update_during_upload(pause);

  int numbers[8] = {0};
#pragma omp target device(1) map(tofrom : numbers)
#pragma omp parallel num_threads(3)
#pragma omp single nowait
  for (int k = 0; k < 8; ++k) {
#pragma omp task
    {
      pause_us(1000);
      numbers[k] = omp_get_device_num();
    }
  }
  for (int k = 0; k < 8; ++k) EXPECT(numbers[k] == 1);

  // Host devices can reach each other's memory, which shows the order of the kernels alone.
  int* digits = omp_target_alloc(sizeof(int), 0);
  for (int k = 0; k < 8; ++k) {
#pragma omp target nowait device(k % devices) is_device_ptr(digits) depend(inout : digits)
    {
      const int seen = k == 0 ? 0 : *digits;
      pause_us(2000);
      *digits = seen * 10 + k;
    }
  }
#pragma omp taskwait
  EXPECT(*digits == 1234567);
  omp_target_free(digits, 0);
}
