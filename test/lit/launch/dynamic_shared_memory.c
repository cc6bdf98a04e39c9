// Each team has its own dynamic shared memory, of the size that the clause or the environment asks.
//
// BUILD: %cc %s -fopenmp-extensions -DLARGE=%{large_shared_bytes} -o %t
// RUN: %run %t
// RUN: env LIBOMPTARGET_SHARED_MEMORY_SIZE=%{large_shared_bytes} %run %t %{large_shared_bytes}
#include "test.h"

#ifndef LARGE
#define LARGE 65536
#endif

enum { kTeams = 2 };

// Returns how many of the words that its threads wrote the team reads back wrong.
#pragma omp begin declare target
static int write_and_read(int words) {
  volatile int* const shared = llvm_omp_target_dynamic_shared_alloc();
  const int team = omp_get_team_num();
  int wrong = 0;
#pragma omp parallel for
  for (int i = 0; i < words; ++i) ((int*)llvm_omp_target_dynamic_shared_alloc())[i] = team + i;
  pause_us(2000);
  for (int i = 0; i < words; ++i) wrong += shared[i] != team + i;
  return wrong;
}
#pragma omp end declare target

int main(int argc, char** argv) {
  const int least = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
  EXPECT(llvm_omp_target_dynamic_shared_alloc() == NULL);
  for (int bytes = 256; bytes <= LARGE; bytes *= LARGE / 256) {
    const int words = (bytes > least ? bytes : least) / (int)sizeof(int);
    int wrong[kTeams] = {-1, -1};
#pragma omp target teams num_teams(kTeams) ompx_dyn_cgroup_mem(bytes) map(tofrom : wrong)
    wrong[omp_get_team_num()] = write_and_read(words);
    EXPECT(wrong[0] == 0 && wrong[1] == 0);
  }
}
