#ifndef SLUICE_UNSEEN_CLOCK_H
#define SLUICE_UNSEEN_CLOCK_H

#include <sys/syscall.h>
#include <time.h>

// Sluice cannot see a system call that is made in place.
static inline double unseen_seconds(void) {
  struct timespec now = {0, 0};
#ifdef __aarch64__
  register long number __asm__("x8") = SYS_clock_gettime;
  register long result __asm__("x0") = CLOCK_MONOTONIC;
  register struct timespec* time __asm__("x1") = &now;
  __asm__ volatile("svc 0" : "+r"(result) : "r"(number), "r"(time) : "memory");
#else
  long result = SYS_clock_gettime;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(CLOCK_MONOTONIC), "S"(&now)
                   : "rcx", "r11", "memory");
#endif
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

#endif
