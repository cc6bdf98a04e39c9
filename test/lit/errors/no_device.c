// Where offload is mandatory and there is no device, device(0) does not quietly mean the host.
//
// REQUIRES: host
// BUILD: %cc %s -o %t && python3 %S/Inputs/damage_image.py %t
// RUN: env -u SLUICE_BACKEND not %run %t 2>&1 | FileCheck %s
// CHECK: sluice: error: target: OMP_TARGET_OFFLOAD is mandatory, but
int main(void) {
  int x = 0;
#pragma omp target device(0) map(tofrom : x)
  ++x;
}
