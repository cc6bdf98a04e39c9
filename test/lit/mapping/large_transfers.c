// Transfers of every size class arrive whole, with attached pointers where the chunks meet.
//
// RUN: env SLUICE_COPY_THREADS=0 %run %t
// RUN: env SLUICE_COPY_THREADS=3 %run %t
#include "test.h"

enum { kChunk = 2 << 20 };

struct __attribute__((packed)) Straddling {
  char before[kChunk - 3];
  int* pointer;
  char after[kChunk];
};

static void round_trip(unsigned char* p, long bytes) {
  for (long i = 0; i < bytes; ++i) p[i] = (unsigned char)(i % 251);
  p[bytes] = 99;
#pragma omp target teams distribute parallel for map(tofrom : p[0 : bytes])
  for (long i = 0; i < bytes; ++i) p[i] += 1;
  // These two are unordered, so the second's upload has to follow the first's download.
  for (int k = 0; k < 2; ++k) {
#pragma omp target teams distribute parallel for nowait map(tofrom : p[0 : bytes])
    for (long i = 0; i < bytes; ++i) p[i] += 2;
  }
#pragma omp taskwait
  for (long i = 0; i < bytes; ++i) EXPECT(p[i] == (unsigned char)(i % 251 + 5));
  EXPECT(p[bytes] == 99);
}

int main(void) {
  const int device = omp_get_default_device();
  const long sizes[] = {1, 4097, 256 << 10, (256 << 10) + 1, kChunk, 3L * kChunk + 5};
  unsigned char* pageable = malloc(4L * kChunk);
  unsigned char* pinned = llvm_omp_target_alloc_host(4L * kChunk, device);
  for (int k = 0; k < 6; ++k) {
    round_trip(pageable + 1, sizes[k]);
    round_trip(pinned + 1, sizes[k]);
  }
  free(pageable);
  llvm_omp_target_free_host(pinned, device);

  static struct Straddling s;
  int target = 5;
  s.pointer = &target;
  s.before[kChunk - 4] = s.after[0] = s.after[kChunk - 1] = 1;
#pragma omp target nowait map(tofrom : s, s.pointer[0 : 1])
  {
    *s.pointer += s.before[kChunk - 4]++ + s.after[0]++ + s.after[kChunk - 1]++;
  }
#pragma omp taskwait
  EXPECT(s.pointer == &target && target == 8);
  EXPECT(s.before[kChunk - 4] == 2 && s.after[0] == 2 && s.after[kChunk - 1] == 2);
#pragma omp target map(tofrom : s, s.pointer[0 : 1])
  {
    *s.pointer += s.before[kChunk - 4]++ + s.after[0]++ + s.after[kChunk - 1]++;
  }
  EXPECT(s.pointer == &target && target == 14);
  EXPECT(s.before[kChunk - 4] == 3 && s.after[0] == 3 && s.after[kChunk - 1] == 3);
}
