// The entry points of clang 17 and before map and launch like the current ones.
//
// REQUIRES: clang-19
// UNSUPPORTED: simulated, hsa
// BUILD: %plain_image %S/Inputs/plain_kernel.c -o %t.image
// BUILD: %cc %s -o %t
// RUN: %run %t %t.image %{device}
#include "by_hand.h"

#define NO_DEPENDENCES 0, NULL, 0, NULL
#define DEPENDENCES int, void*, int, void*
#define NAMES void *names, void *mappers
void __tgt_register_requires(long clauses);
void __kmpc_push_target_tripcount(long device, long count);
void __kmpc_push_target_tripcount_mapper(void* location, long device, long count);
void __tgt_target_data_begin_nowait(long device, MAP_LIST, DEPENDENCES);
void __tgt_target_data_end(long device, MAP_LIST);
void __tgt_target_data_end_nowait(long device, MAP_LIST, DEPENDENCES);
void __tgt_target_data_update(long device, MAP_LIST);
void __tgt_target_data_update_nowait(long device, MAP_LIST, DEPENDENCES);
int __tgt_target_nowait(long device, const void* region, MAP_LIST, DEPENDENCES);
int __tgt_target_mapper(void*, long device, const void* region, MAP_LIST, NAMES);
int __tgt_target_nowait_mapper(void*, long device, const void* region, MAP_LIST, NAMES,
                               DEPENDENCES);
int __tgt_target_teams(long device, const void* region, MAP_LIST, int teams, int threads);
int __tgt_target_teams_nowait(long device, const void* region, MAP_LIST, int, int, DEPENDENCES);
int __tgt_target_teams_mapper(void*, long device, const void* region, MAP_LIST, NAMES, int, int);
int __tgt_target_teams_nowait_mapper(void*, long device, const void* region, MAP_LIST, NAMES, int,
                                     int, DEPENDENCES);
int __tgt_target_kernel(void*, long device, int teams, int threads, const void* region,
                        void* arguments);
int __tgt_target_kernel_nowait(void*, long device, int teams, int threads, const void* region,
                               void* arguments, DEPENDENCES);

static int x, on_gpu;

// Each thread of a GPU's grid adds one; the host device calls the kernel once.
static void expect_launch(int status, int threads) {
  EXPECT(status == 0 && x == (on_gpu ? threads : 1));
  x = 0;
}

int main(int argc, char** argv) {
  on_gpu = argv[2][0] == 'c';
  __tgt_register_requires(1);  // No clause at all.
  const void* const kernel = register_kernel(argv[1], "add_one");
  void* items[] = {&x};
  const long sizes[] = {sizeof x}, both[] = {kTo | kFrom | kParameter}, to[] = {kTo},
             from[] = {kFrom};
#define X(types) 1, items, items, sizes, types

  expect_launch(__tgt_target(-1, kernel, X(both)), 128);
  expect_launch(__tgt_target_nowait(-1, kernel, X(both), NO_DEPENDENCES), 128);
  expect_launch(__tgt_target_mapper(NULL, -1, kernel, X(both), NULL, NULL), 128);
  expect_launch(__tgt_target_nowait_mapper(NULL, -1, kernel, X(both), NULL, NULL, NO_DEPENDENCES),
                128);
  expect_launch(__tgt_target_teams(0, kernel, X(both), 3, 5), 15);
  __kmpc_push_target_tripcount(0, 11);
  expect_launch(__tgt_target_teams_nowait(0, kernel, X(both), 0, 5, NO_DEPENDENCES), 15);
  __kmpc_push_target_tripcount_mapper(NULL, 0, 16);
  expect_launch(__tgt_target_teams_mapper(NULL, 0, kernel, X(both), NULL, NULL, 0, 5), 20);
  expect_launch(
      __tgt_target_teams_nowait_mapper(NULL, 0, kernel, X(both), NULL, NULL, 2, 7, NO_DEPENDENCES),
      14);

  struct {
    int version, count;
    const void *bases, *begins, *sizes, *types, *names, *mappers;
    long trip_count, flags;
    int teams[3], threads[3], shared_bytes;
  } arguments = {1, X(both), .teams = {4}, .threads = {6}};  // NOLINT(bugprone-multi-level-*)
  expect_launch(__tgt_target_kernel(NULL, 0, 2, 3, kernel, &arguments), 6);
  arguments.version = 2;
  expect_launch(__tgt_target_kernel_nowait(NULL, 0, 4, 6, kernel, &arguments, NO_DEPENDENCES), 24);

  x = 1;
  __tgt_target_data_begin(0, X(to));
  __tgt_target_data_begin_nowait(0, X(to), NO_DEPENDENCES);
  x = 2;
  __tgt_target_data_update_nowait(0, X(from), NO_DEPENDENCES);
  EXPECT(x++ == 1);
  __tgt_target_data_update(0, X(to));
  x = 3;
  __tgt_target_data_end(0, X(from));
  EXPECT(x == 3);
  __tgt_target_data_end_nowait(0, X(from), NO_DEPENDENCES);
  EXPECT(x == 2 && !omp_target_is_present(&x, 0));
}
