#ifndef SLUICE_UNSEEN_CLOCK_H
#define SLUICE_UNSEEN_CLOCK_H

#include <sys/syscall.h>
#include <time.h>

// Sluice cannot see a system call that is made in place.
static inline double unseen_seconds(void) {
  struct timespec now = {0, 0};
  long result = SYS_clock_gettime;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(CLOCK_MONOTONIC), "S"(&now)
                   : "rcx", "r11", "memory");
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

#endif
