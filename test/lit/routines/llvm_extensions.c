// The calls that are particular to LLVM's runtime, and device ids.
//
// BUILD: %cc %s -g -o %t %link_sluice
// RUN: %run %t 2>&1 | grep -v 'has no mappings' | FileCheck %s --check-prefixes=CHECK,%{device} --implicit-check-not=sluice:
// RUN: not %run %t record 2>&1 | FileCheck %s --check-prefix=REPLAY
// RUN: not %run %t replay 2>&1 | FileCheck %s --check-prefix=REPLAY
// REPLAY: sluice: error: Sluice does not serve kernel record and replay
#include <string.h>

#include "test.h"

void __tgt_rtl_init(void);
void __tgt_rtl_deinit(void);
void __tgt_init_all_rtls(void);
void __tgt_set_info_flag(unsigned bits);
int __tgt_print_device_info(long device);
int __tgt_activate_record_replay(void);
int __tgt_target_kernel_replay(void);
void ompx_dump_mapping_tables(void);
const char* omp_get_uid_from_device(int device);
int omp_get_device_from_uid(const char* id);

int main(int argc, char** argv) {
  if (argc > 1) {
    return strcmp(argv[1], "record") ? __tgt_target_kernel_replay()
                                     : __tgt_activate_record_replay();
  }
  __tgt_rtl_init();
  __tgt_init_all_rtls();

  for (int device = 0; device <= omp_get_initial_device(); ++device) {
    EXPECT(omp_get_device_from_uid(omp_get_uid_from_device(device)) == device);
  }
  EXPECT(omp_get_uid_from_device(omp_get_initial_device() + 1) == NULL);
  EXPECT(omp_get_device_from_uid("no such id") == -2 && omp_get_device_from_uid(NULL) == -2);

  // CHECK: device 0: {{.*}} MiB, {{.*}} queues, {{.*}} memory,
  // host-SAME: CPU-0
  // cuda-SAME: GPU-{{[0-9a-f]{8}-}}
  // hsa-SAME: GPU-{{[0-9a-f]{16}$}}
  EXPECT(__tgt_print_device_info(0));
  fflush(stdout);

  int v[4];
  __tgt_set_info_flag(8);
  // CHECK: sluice: info: device 0: added 'v' (16 bytes
#pragma omp target enter data map(alloc : v)
  __tgt_set_info_flag(0);
#pragma omp target enter data map(alloc : v)
  // CHECK: sluice: info: device 0 has:
  // CHECK-NEXT: 'v' (16 bytes {{.*}}; references: 2
  ompx_dump_mapping_tables();
#pragma omp target exit data map(delete : v)
  __tgt_rtl_deinit();
}
