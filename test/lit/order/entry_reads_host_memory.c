// A task's entry reads host memory: here, a mapper reads a length. A predecessor that can write
// that memory, in any of three ways, holds the task back until it has.
//
// RUN: %run %t
#include "test.h"

struct Buffer {
  int length;
  int* data;
};
#pragma omp declare mapper(struct Buffer b) map(to : b) map(tofrom : b.data[0 : b.length])

enum Way { kCopyOut, kPointerArgument, kStoredPointer };

static void set_length(enum Way way, struct Buffer* buffer, int length) {
  int* target = &buffer->length;
  static struct {
    int* at;
  } stored;
  stored.at = target;
  if (way == kCopyOut) {
#pragma omp target nowait depend(out : buffer[0]) map(from : target[0 : 1])
    *target = (pause_us(5000), length);
  } else if (way == kPointerArgument) {
#pragma omp target nowait depend(out : buffer[0]) is_device_ptr(target)
    *target = (pause_us(5000), length);
  } else {
#pragma omp target nowait depend(out : buffer[0]) map(to : stored)
    *stored.at = (pause_us(5000), length);
  }
}

static void grow(enum Way way, struct Buffer* buffer) {
  int data[8] = {0};
  *buffer = (struct Buffer){1, data};
  for (int length = 2; length <= 4; ++length) {
    set_length(way, buffer, length);
#pragma omp target nowait depend(in : buffer[0]) map(tofrom : buffer[0 : 1])
    buffer->data[length - 1] = length;
#pragma omp taskwait
    EXPECT(data[length - 1] == length);
  }
}

int main(void) {
  struct Buffer pageable;
  grow(kCopyOut, &pageable);
  grow(kPointerArgument, llvm_omp_target_alloc_host(sizeof pageable, omp_get_default_device()));
  grow(kStoredPointer, llvm_omp_target_alloc_shared(sizeof pageable, omp_get_default_device()));
}
