// What the lit programs share.
#ifndef SLUICE_TEST_H
#define SLUICE_TEST_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#pragma omp begin declare target
// Widens the window in which a missing wait would show. No test passes because of a pause.
static inline void pause_us(long microseconds) {
#if defined(__NVPTX__) || defined(__AMDGCN__)
  const double end = omp_get_wtime() + (double)microseconds * 1e-6;
  while (omp_get_wtime() < end) {
  }
#else
  usleep(microseconds);
#endif
}

// A handshake: waits until *flag is at least `wanted`, and gives up after ten seconds.
static inline int await_flag(const volatile int* flag, int wanted) {
  for (int ms = 0; ms < 10000 && __atomic_load_n(flag, __ATOMIC_RELAXED) < wanted; ++ms) {
    pause_us(1000);
  }
#ifdef __NVPTX__
  return __atomic_load_n(flag, __ATOMIC_RELAXED) >= wanted;
#else
  return __atomic_load_n(flag, __ATOMIC_ACQUIRE) >= wanted;
#endif
}
#pragma omp end declare target

static inline void expect(int holds, int line, const char* condition) {
  if (holds) return;
  fprintf(stderr, "line %d: expected %s\n", line, condition);
  fflush(NULL);
  _exit(1);
}

#define EXPECT(condition) expect((condition) ? 1 : 0, __LINE__, #condition)

// omp.h does not declare these.
#ifdef __cplusplus
extern "C" {
#endif
void* llvm_omp_target_alloc_device(size_t bytes, int device);
void* llvm_omp_target_alloc_host(size_t bytes, int device);
void* llvm_omp_target_alloc_shared(size_t bytes, int device);
void llvm_omp_target_free_device(void* memory, int device);
void llvm_omp_target_free_host(void* memory, int device);
void llvm_omp_target_free_shared(void* memory, int device);
void* llvm_omp_target_lock_mem(void* memory, size_t bytes, int device);
void llvm_omp_target_unlock_mem(void* memory, int device);

#if __has_feature(address_sanitizer)
static pid_t first_process;
__attribute__((constructor)) static void note_first_process(void) { first_process = getpid(); }

// A forked child lacks its parent's other threads, so what they own would look leaked in it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__attribute__((weak)) int __lsan_is_turned_off(void) { return getpid() != first_process; }
#endif
#ifdef __cplusplus
}
#endif

#endif
