// The trace's file: it is whole however the process ends, and trouble with it is explained.
// Without -g, regions still have their function and line.
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// DEFINE: %{events} = python3 %S/Inputs/events.py

// RUN: not env SLUICE_TRACE=error.json %run %t error 2>&1 | FileCheck %s --check-prefix MESSAGE
// RUN: %{events} error.json | FileCheck %s --check-prefixes ERROR,FIRST,STUCK
// MESSAGE: sluice: error: {{.*}}there is no device 99
// ERROR: about "sluice_end" error=true;
// RUN: not --crash env SLUICE_TRACE=killed.json %run %t killed
// RUN: %{events} killed.json | FileCheck %s --check-prefix FIRST --implicit-check-not sluice_end
// RUN: %if host && !sanitizer %{ not --crash env SLUICE_TRACE=crash.json %run %t crash %}
// RUN: %if host && !sanitizer %{ %{events} crash.json | FileCheck %s --check-prefixes ERROR,FIRST,CRASH %}

// RUN: env SLUICE_TRACE=flood.json %run %t flood
// RUN: %{events} flood.json --count | FileCheck %s --check-prefix FLOOD
// FLOOD: {{^}}6001 kernels
// RUN: env SLUICE_TRACE=/dev/stdout %run %t plain | %{events} /dev/stdin | FileCheck %s --check-prefix FIRST
// A longer trace is replaced.
// RUN: env SLUICE_TRACE=flood.json %run %t plain && %{events} flood.json | FileCheck %s --check-prefix FIRST

// RUN: env SLUICE_TRACE=Rank.json MPI_LOCALRANKID=0 PMI_RANK=3 PMI_SIZE=4 %run %t plain
// RUN: %{events} Rank.3.json | FileCheck %s --check-prefixes RANK,FIRST
// RANK: about "sluice_trace" {{.*}} rank=3;

// RUN: env SLUICE_TRACE=both.json %run %t children 2>&1 | FileCheck %s --check-prefix BOTH
// RUN: %{events} both.json --count | FileCheck %s --check-prefix ONE
// RUN: %{events} both.pid*.json --count | FileCheck %s --check-prefix ONE
// BOTH: warning: another process is writing both.json, so this one's trace is both.pid{{[0-9]+}}.json
// ONE: {{^}}1 kernels

// RUN: not env SLUICE_TRACE=missing/trace.json %run %t plain 2>&1 | FileCheck %s --check-prefix MISSING
// MISSING: sluice: error: {{.*}}SLUICE_TRACE: cannot write missing/trace.json: No such file or directory
// RUN: env SLUICE_TRACE=full.json %run %t full 2>&1 | FileCheck %s --check-prefix FULL
// RUN: %{events} full.json | FileCheck %s --check-prefix FIRST
// FULL: warning: SLUICE_TRACE: cannot write full.json: File too large; the trace ends here
// FULL-NOT: warning
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "test.h"

static void flood(int count) {
  for (int i = 0; i < count; ++i) {
#pragma omp target nowait depend(inout : count)
    {
    }
  }
#pragma omp taskwait
}

/// The trace is written while the program runs.
static void await_kernel_in_file(void) {
  static char text[1 << 16];
  for (int ms = 0; strstr(text, "\"kernel\"") == NULL; ++ms, pause_us(1000)) {
    FILE* file = fopen(getenv("SLUICE_TRACE"), "r");
    EXPECT(file != NULL && ms < 10000 && fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
  }
}

static void start_children(char* program) {
  for (int executes = 0; executes < 2; ++executes) {
    const pid_t child = fork();
    if (child == 0 && executes) execl(program, program, "plain", NULL);
    if (child == 0) exit(executes);
    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
  }
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  const char* const mode = argv[1];
  // FIRST: kernel "main:[[@LINE+1]]" task=1 function="main" line=[[@LINE+1]];
#pragma omp target
  pause_us(0);

  if (strcmp(mode, "error") == 0) {
    // STUCK: unfinished "main:[[@LINE+1]]" task=2
#pragma omp target nowait
    pause_us(20000000);
#pragma omp target device(99)
    pause_us(0);
  } else if (strcmp(mode, "crash") == 0) {
    // CRASH: unfinished "main:[[@LINE+1]]" task=2
#pragma omp target
    {
      pause_us(20000);
      __builtin_trap();
    }
  } else if (strcmp(mode, "killed") == 0) {
    await_kernel_in_file();
    raise(SIGKILL);
  } else if (strcmp(mode, "flood") == 0) {
    flood(6000);
  } else if (strcmp(mode, "children") == 0) {
    start_children(argv[0]);
  } else if (strcmp(mode, "full") == 0) {
    await_kernel_in_file();
    signal(SIGXFSZ, SIG_IGN);
    const struct rlimit limit = {20000, 20000};
    EXPECT(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    flood(200);
  }
}
