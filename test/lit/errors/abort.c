// SLUICE_ON_ERROR=abort ends a fatal error by SIGABRT, after its one message and with the trace
// saved. The default is status 1.
//
// DEFINE: %{status} = sh -c '%run "$@" 2>&1; echo "status $?"' sh %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not=sluice: --check-prefixes
// RUN: %{status} | %{check}=MAP,EXIT
// RUN: env SLUICE_ON_ERROR=abort SLUICE_TRACE=%t.json %{status} | %{check}=MAP,ABORT
// RUN: grep 'sluice_end.*"error":true' %t.json
// RUN: env SLUICE_ON_ERROR=abort %{status} handled | %{check}=MAP,HANDLED
// RUN: env SLUICE_ON_ERROR=abort SLUICE_MAX_QUEUES=0 %{status} | %{check}=OPTION,ABORT
// RUN: env SLUICE_MAX_QUEUES=0 SLUICE_ON_ERROR=Abort %{status} | %{check}=OPTION,ABORT
// RUN: env SLUICE_ON_ERROR=panic %{status} | %{check}=OPTION,EXIT
// MAP: sluice: error: target update
// OPTION: sluice: error: SLUICE_{{.*}} is not valid
// EXIT: status 1{{$}}
// ABORT: status 134
// HANDLED: status 7
#include <signal.h>

#include "test.h"

static void leave(int signal) { _exit(signal == SIGABRT ? 7 : 8); }

int main(int argc, char** argv) {
  if (argc > 1) signal(SIGABRT, leave);
  int never_mapped[4] = {0};
#pragma omp target
  {
  }
#pragma omp target update to(present : never_mapped)
}
