// Dependences and overlapping copies order regions on different devices too.
//
// REQUIRES: host
// RUN: %run %t
#include "test.h"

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
