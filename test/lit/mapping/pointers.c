// Pointers are translated, attached on the device, and never changed on the host.
//
// RUN: %run %t
#include "test.h"

struct Vector {
  char tag;
  int length;
  double* data;
  double scale;
};

static double* global;

int main(void) {
  const int device = omp_get_default_device();
  double storage[16] = {0};

  double* p = storage;
  double* inside = &storage[6];
#pragma omp target data map(tofrom : p[4 : 8])
  {
#pragma omp target
    {
      p[4] = 1;
      inside[0] = 2;
    }
    double* on_device = NULL;
#pragma omp target data use_device_ptr(inside)
    on_device = inside;
    EXPECT(on_device == omp_get_mapped_ptr(&storage[6], device) && on_device != inside);
#pragma omp target is_device_ptr(on_device)
    on_device[1] = 3;
    EXPECT(storage[4] == 0);
  }
  EXPECT(storage[4] == 1 && storage[6] == 2 && storage[7] == 3);

  global = storage;
#pragma omp target map(tofrom : global[2 : 2])
  global[2] = 4;
  EXPECT(global == storage && storage[2] == 4);
  EXPECT(!omp_target_is_present((const void*)&global, device) &&
         !omp_target_is_present(&storage[2], device));

  struct Vector v = {'v', 16, storage, 10};
#pragma omp target enter data map(to : v, v.data[0 : 16])
  v.scale = 100;
#pragma omp target update to(v)
#pragma omp target
  v.data[v.length-- - 1] = v.scale;
#pragma omp target exit data map(from : v, v.data[0 : 16])
  EXPECT(v.data == storage && v.length == 15 && storage[15] == 100);

  int aligned = 0;
#pragma omp target map(tofrom : v.length, v.scale) map(from : aligned)
  {
    v.scale += v.length;
    volatile unsigned long address = (unsigned long)&v.scale;
    aligned = address % sizeof(double) == 0;
  }
  EXPECT(aligned && v.scale == 115 && v.data == storage);

  // Unordered regions read the pointer while earlier ones copy the struct around it back.
  for (int k = 0; k < 200; ++k) {
#pragma omp target nowait map(tofrom : v, v.data[0 : 1])
    {
#pragma omp atomic
      v.data[0] += 1;
    }
  }
#pragma omp taskwait
  EXPECT(v.data == storage && storage[0] == 200);
}
