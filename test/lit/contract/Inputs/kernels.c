// The kernels of test/contract. Each runs as one thread, and has three words for parameters.
typedef unsigned long long Cell;

#ifdef __NVPTX__
#define KERNEL __attribute__((nvptx_kernel)) void

static Cell nanoseconds(void) {
  Cell now;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}
#elif defined(__AMDGCN__)
#define KERNEL __attribute__((amdgpu_kernel)) void

static Cell nanoseconds(void) { return __builtin_readsteadycounter() * 10; }
#endif

#ifdef KERNEL
static void pause_us(Cell microseconds) {
  const Cell end = nanoseconds() + (microseconds * 1000);
  while (microseconds > 0 && nanoseconds() < end) {
  }
}
#else
#include <unistd.h>
#define KERNEL void

static void pause_us(Cell microseconds) {
  if (microseconds > 0) usleep(microseconds);
}
#endif

Cell seven = 7;

KERNEL append(volatile Cell* cell, Cell digit, Cell pause) {
  pause_us(pause);
  *cell = (*cell * 10) + digit;
}

KERNEL follow(volatile Cell* to, const volatile Cell* from, Cell pause) {
  pause_us(pause);
  *to = *from + 1;
}

// It names the variable, so that the linker keeps that.
KERNEL meet(volatile Cell* own, const volatile Cell* other, Cell pause) {
  *own = 1;
  while (*other == 0) pause_us(pause + seven);
}
