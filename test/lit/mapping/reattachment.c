// Unordered regions reach one read-only array through a resident pointer. The second must not
// redirect that pointer while the first follows it. An empty section leaves no stale pointer.
//
// RUN: %run %t
#include "test.h"

enum { kLength = 256 };
static int ones[kLength], thousands[kLength];
static struct {
  int* data;
} holder = {ones};

static void read_last(int pause, int* result) {
#pragma omp target nowait map(to : holder.data[0 : kLength]) map(from : result[0 : 1])
  {
    pause_us(pause);
    *result = (*(int* volatile*)&holder.data)[kLength - 1];
  }
}

int main(void) {
  ones[kLength - 1] = 1;
  thousands[kLength - 1] = 1000;
  int slow = 0, quick = 0;
#pragma omp target data map(to : holder)
  {
    read_last(100000, &slow);
    read_last(0, &quick);
    for (int k = 0; k < 10; ++k) {
      pause_us(2000);
#pragma omp target map(to : thousands)
      thousands[0] = 0;
    }
#pragma omp taskwait
    EXPECT(slow == 1 && quick == 1);
  }

  struct {
    int length;
    int* data;
  } empty = {0, NULL};
  long dirt[4] = {-1, -1, -1, -1};
  int is_null = 0;
#pragma omp target map(to : dirt) map(from : is_null)
  is_null = dirt[0] == 0;
#pragma omp target map(to : empty.length, empty.data[0 : empty.length]) map(from : is_null)
  is_null = empty.data == NULL;
  EXPECT(is_null);
}
