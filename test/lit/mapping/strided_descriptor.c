// What lies behind clang's descriptor does not change what is copied, and need not be there.
//
// REQUIRES: clang-19
// UNSUPPORTED: emulated
// BUILD: %cc %s -o %t
// RUN: %run %t
#include <string.h>
#include <sys/mman.h>

#include "by_hand.h"

void __tgt_target_data_update_mapper(void* location, long device, MAP_LIST, const char** names,
                                     void* mappers);

struct Record {
  long lower_bound, count, stride;
};

enum { kCells = 16, kPage = 4096 };
static double cells[kCells];

// Passes cells[1 : n : 2] as clang does if n is not a constant.
static void update(struct Record* descriptor, long n, const char* name) {
  descriptor[0] = (struct Record){1, n, 2 * sizeof(double)};
  descriptor[1] = (struct Record){0, 1, sizeof(double)};
  void *base = cells, *begin = descriptor;
  const long size = n * (long)sizeof(double), type = kFrom | 1L << 44;
  memset(cells, 0, sizeof cells);
  __tgt_target_data_update_mapper(NULL, 0, 1, &base, &begin, &size, &type, &name, NULL);
  for (int i = 0; i < kCells; ++i) EXPECT(cells[i] == (i % 2 == 1 && i < 2 * n ? 0.1 : 0));
}

int main(void) {
#pragma omp target enter data map(alloc : cells)
#pragma omp target
  for (int i = 0; i < kCells; ++i) cells[i] = 0.1;

  char* pages =
      mmap(NULL, (size_t)2 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(pages != MAP_FAILED && !mprotect(pages + kPage, kPage, PROT_NONE));
  struct Record* const end = (struct Record*)(pages + kPage);
  for (long n = 0; n <= 4; ++n) {
    update(end - 2, n, NULL);
    end[-2] = (struct Record){0, 1, 100};  // As of another construct.
    end[-1] = (struct Record){0, 1, sizeof(double)};
    update(end - 4, n, NULL);
    // With n = 1, only the name tells this from cells[1 : 1][0 : n].
    update(end - 3, n, n == 1 ? ";cells[1:n:2];file.c;1;1;;" : NULL);
  }
}
