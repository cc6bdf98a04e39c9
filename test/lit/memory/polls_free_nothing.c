// Freeing memory waits for a whole GPU. So while a region waits for this thread, nothing that the
// thread does may free any, however much is over the limit of the cache.
//
// REQUIRES: overlap
// BUILD: %cc %s -o %t %link_sluice
// RUN: env SLUICE_MEMORY_CACHE_MIB=1 %run %t
#include <sluice/events.h>

#include "test.h"

enum { kBytes = 16 << 20 };
static char large[kBytes];
static int token;

static void use_large_block(int* flags) {
#pragma omp target nowait depend(inout : token) map(alloc : large) is_device_ptr(flags)
  *(volatile int*)&flags[2] = 1 + (large[0] = 0);
}

int main(void) {
  int* const flags = llvm_omp_target_alloc_host(3 * sizeof(int), 0);
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  sluice_event event = NULL;
  EXPECT(sluice_event_create(&event) == SLUICE_SUCCESS);

  for (int round = 0; round < 3; ++round) {
    flags[0] = flags[1] = flags[2] = 0;
#pragma omp target nowait is_device_ptr(flags)
    flags[1] = await_flag(&flags[0], 1);

    use_large_block(flags);
#pragma omp interop use(object) nowait depend(in : token)
    EXPECT(sluice_event_record_on_interop(event, object) == SLUICE_SUCCESS);
    for (int is_reached = 0; !is_reached;)
      EXPECT(sluice_event_query(event, &is_reached) == SLUICE_SUCCESS);
    use_large_block(flags);
#pragma omp taskwait depend(in : token)
#pragma omp taskgroup
    use_large_block(flags);
#pragma omp target map(alloc : large)
    large[0] = 0;
    omp_target_free(omp_target_alloc(kBytes, 0), 0);

    __atomic_store_n(&flags[0], 1, __ATOMIC_RELEASE);
#pragma omp taskwait
    EXPECT(flags[1] == 1 && flags[2] == 1);
  }
#pragma omp interop destroy(object)
  EXPECT(sluice_event_destroy(event) == SLUICE_SUCCESS);
}
