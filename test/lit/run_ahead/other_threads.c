// Beside a thread that makes enough regions to run ahead, another thread can still feed those
// regions, be cancelled while it reads a clock, or give up on them.
//
// REQUIRES: overlap
// UNSUPPORTED: sanitizer
// RUN: %ahead %run %t feeds
// RUN: %ahead %run %t ticks
// RUN: %ahead sh -c '%run %t watches; test $? = 3'
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "test.h"

enum { kRegions = 1100 };
static int* word;  // On the device.
static int stage;

static int is_at(int wanted) { return __atomic_load_n(&stage, __ATOMIC_ACQUIRE) >= wanted; }
static void reach(int next) { __atomic_store_n(&stage, next, __ATOMIC_RELEASE); }

static void* feed(void* unused) {
  for (int value = 1; !is_at(1); ++value, usleep(100))
    omp_target_memcpy(word, &value, sizeof value, 0, 0, 0, omp_get_initial_device());
  return unused;
}

static void* tick(void* unused) {
  while (time(NULL) > 0) usleep(1000);
  return unused;
}

static void* watch(void* unused) {
  while (!is_at(1)) usleep(1000);
  _exit(3);
}

static void await_new_value(void) {
  const volatile int* const on_device = word;
#pragma omp target is_device_ptr(on_device)
  for (const int old = *on_device; *on_device == old;) pause_us(20);
}

static void pause_on_device(long microseconds) {
#pragma omp target
  pause_us(microseconds);
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const int feeds = strcmp(argv[1], "feeds") == 0, ticks = strcmp(argv[1], "ticks") == 0;
  word = omp_target_alloc(sizeof *word, 0);
  pause_on_device(0);
  pthread_t other;
  void* (*const body)(void*) = ticks ? tick : watch;
  EXPECT(pthread_create(&other, NULL, feeds ? feed : body, NULL) == 0);
  for (int region = 0; region < kRegions; ++region) feeds ? await_new_value() : pause_on_device(0);
  if (ticks) {
    pause_on_device(300000);
    usleep(20000);
    pthread_cancel(other);
  } else if (!feeds) {
    await_new_value();
  }
  reach(1);
  pthread_join(other, NULL);
}
