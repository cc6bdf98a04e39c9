// The map types that Flang uses for an array's descriptor: a pointer with bounds after it.
//
// REQUIRES: host, clang-19
// BUILD: %plain_image -DIMAGE %s -o %t.image
// BUILD: %cc %s -o %t
// RUN: %run %t %t.image
struct Descriptor {
  int* data;
  long length;
};

#ifdef IMAGE
void double_last(struct Descriptor* d) { d->data[d->length - 1] *= 2; }
#else
#include "by_hand.h"

enum { kPrivate = 0x80, kAttach = 0x4000, kAlways = 0x4 };

int main(int argc, char** argv) {
  const void* const kernel = register_kernel(argv[1], "double_last");
  int v[4] = {1, 2, 3, 4};
  struct Descriptor d = {v, 2};
  void* bases[] = {&d};
  void* pointees[] = {v};
  const long sizes[] = {sizeof d};
#pragma omp target data map(tofrom : v)
  {
    EXPECT(__tgt_target(0, kernel, 1, bases, pointees, sizes,
                        (long[]){kParameter | kPrivate | kAttach}) == 0);
#pragma omp target data map(alloc : d)
    {
      d.length = 4;
      __tgt_target_data_begin(0, 1, bases, pointees, sizes, (long[]){kAttach | kAlways});
      EXPECT(__tgt_target(0, kernel, 1, bases, bases, sizes, (long[]){kParameter}) == 0);
    }
    EXPECT(v[1] == 2 && v[3] == 4);
  }
  EXPECT(d.data == v && v[1] == 4 && v[2] == 3 && v[3] == 8);
}
#endif
