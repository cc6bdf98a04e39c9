// The threads that run the program's code honour OMP_STACKSIZE and an unlimited stack, and a region
// that overflows its stack is named.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t
// DEFINE: %{usual} = sh -c 'ulimit -S -s 8192 && exec env "$@"' sh
// RUN: %{usual} OMP_STACKSIZE=64M %run %t fits
// RUN: %{usual} 'OMP_STACKSIZE= 64 mb ' %run %t fits
// RUN: %{usual} OMP_STACKSIZE=65536 %run %t fits
// RUN: %{usual} OMP_STACKSIZE=67108864B %run %t fits
// RUN: %{usual} OMP_STACKSIZE=1g %run %t fits
// RUN: %{usual} KMP_STACKSIZE=64M %run %t fits
// RUN: sh -c 'ulimit -s unlimited && exec %run %t fits'
// RUN: sh -c 'ulimit -s 65536 && exec %run %t fits'
//
// Sizes that cannot be used stop nothing.
// RUN: %{usual} OMP_STACKSIZE=plenty %run %t nothing
// RUN: %{usual} OMP_STACKSIZE=16K %run %t nothing
// RUN: %{usual} OMP_STACKSIZE=1000T %run %t nothing 2>&1 | FileCheck %s --check-prefix=HUGE
// HUGE: sluice: warning: there is no room for stacks of 1048576000 MiB
//
// DEFINE: %{fails} = %{usual} sh -c '! %run "$@" 2>&1' sh %t
// RUN: %{fails} queue | FileCheck %s -DWHERE=on_queue
// RUN: %{fails} main | FileCheck %s -DWHERE=on_main
// RUN: %{fails} team | FileCheck %s -DWHERE=in_team
// RUN: %{fails} frame | FileCheck %s -DWHERE=by_one_frame
// CHECK: sluice: error: device 0: target in [[WHERE]] at line {{[0-9]+}} ended in a stack overflow (SIGSEGV); set OMP_STACKSIZE to more than the {{[0-9]+}}K
#include <string.h>

#include "test.h"

enum { kPage = 4096, kPages = 8192 };

static __attribute__((noinline)) int use_pages(int count) {
  volatile char page[kPage];
  page[count % kPage] = 1;
  return count == 0 ? 0 : use_pages(count - 1) + page[count % kPage];
}

static void on_queue(void) {
  int used = 0;
#pragma omp target nowait map(from : used)
  used = use_pages(kPages);
#pragma omp taskwait
  EXPECT(used == kPages);
}

// Where the stack is the usual one, all blocking regions but the first run on their caller.
static void on_main(void) {
  int used = 0;
#pragma omp target map(from : used)
  used = use_pages(kPages);
  EXPECT(used == kPages);
}

static void in_team(void) {
  int used = 0;
#pragma omp target parallel num_threads(2) map(from : used)
  if (omp_get_thread_num() == 1) used = use_pages(kPages);
  EXPECT(used == kPages);
}

static __attribute__((noinline)) void use_large_frame(void) {
  volatile char frame[kPage * kPages];
  for (size_t i = 0; i < sizeof frame; i += kPage) frame[i] = 1;
}

static void by_one_frame(void) {
#pragma omp target
  use_large_frame();
}

static void as_host_task(int pages) {
  int used = 0;
#pragma omp target nowait map(from : used) if (0)
  used = use_pages(pages);
#pragma omp taskwait
  EXPECT(used == pages);
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
#pragma omp target
  {
  }
  const int fits = !strcmp(argv[1], "fits");
  if (fits || !strcmp(argv[1], "main")) on_main();
  if (fits || !strcmp(argv[1], "frame")) by_one_frame();
  if (fits || !strcmp(argv[1], "queue")) on_queue();
  if (!strcmp(argv[1], "team")) in_team();
  // The first time, the task is not known to be host code.
  as_host_task(1);
  if (fits) as_host_task(kPages);
}
