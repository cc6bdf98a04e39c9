// Sluice also serves a program that names LLVM's runtime ahead of libomp, and so imports other
// symbol versions, and one whose DT_RPATH brings LLVM's runtime into the process beside it.
//
// The suite of clang 23 has no runtime of LLVM's to link with.
// REQUIRES: host
// UNSUPPORTED: sanitizer, clang-23
// BUILD: %cc %s -o %t.first -lomptarget
// BUILD: %cc %s -o %t.rpath -Wl,--disable-new-dtags,-rpath,/usr/lib/llvm-22/lib:/usr/lib/llvm-19/lib
// RUN: nm -D %t.first | grep omp_get_num_devices@VERS1.0
// RUN: env SLUICE_STATS=1 %run %t.first 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 %by_library_path %t.first 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 %run %t.rpath 2>&1 | FileCheck %s
// CHECK: sluice: regions: 1
#include "test.h"

int main(void) {
  int device = -1;
  omp_interop_t object = omp_interop_none;
#pragma omp target nowait device(2) map(from : device) depend(out : device)
  device = omp_get_device_num();
#pragma omp interop init(targetsync : object) device(1) depend(in : device)
  EXPECT(device == 2 && omp_get_initial_device() == omp_get_num_devices());
  EXPECT(omp_get_interop_int(object, omp_ipr_device_num, NULL) == 1);
#pragma omp interop destroy(object)
}
