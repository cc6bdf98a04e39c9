// The options and the device can rule out running ahead, and SLUICE_STATS then says why.
//
// RUN: %ahead %run %t need_not_wait 2>&1 | FileCheck %s --check-prefix=AHEAD --implicit-check-not=because
// AHEAD: sluice: constructs run ahead: 1
//
// DEFINE: %{waits} = %run %t 2>&1 | FileCheck %s
// RUN: %ahead SLUICE_RUN_AHEAD=never %{waits} -DWHY=SLUICE_RUN_AHEAD=never
// RUN: %ahead SLUICE_ORDERING=strict %{waits} -DWHY=SLUICE_ORDERING=strict
// RUN: %ahead SLUICE_SYNC=1 %{waits} -DWHY=SLUICE_SYNC
// RUN: %ahead SLUICE_RUN_AHEAD=auto SLUICE_UNIFIED_MEMORY=trust %{waits} -DWHY='any host memory'
// RUN: %if host %{ env SLUICE_STATS=1 %{waits} -DWHY='any host memory' %}
// CHECK: sluice: constructs run ahead: 0
// CHECK: sluice: run-ahead was off because: {{.*}}[[WHY]]
#include "Inputs/slow_region.h"

int main(int argc, char** argv) {
  int cell = 0;
#pragma omp target enter data map(to : cell) nowait
#pragma omp taskwait
  const double start = slow_region(&cell);
  EXPECT(argc > 1 || has_waited(start));
#pragma omp target exit data map(from : cell)
  EXPECT(cell == 1);
}
