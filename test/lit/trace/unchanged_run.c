// Under a trace, constructs still run ahead and loops are still replayed, and each kernel keeps its
// line and its own time. Without CUPTI, events time the kernels, and the user is told. The long
// hold makes the counts exact.
//
// UNSUPPORTED: hsa
// REQUIRES: overlap
// BUILD: %cc -gline-tables-only %s -o %t
// DEFINE: %{traced} = %ahead SLUICE_REPLAY_HOLD_US=600000000 SLUICE_TRACE=%t.json
// DEFINE: %{events} = python3 %S/Inputs/events.py %t.json
// RUN: %ahead SLUICE_REPLAY_HOLD_US=600000000 %run %t 2>&1 | grep 'replayed\|run ahead' > %t.untraced
// RUN: %{traced} SLUICE_SUMMARY=1 %run %t 2> %t.log
// RUN: grep 'replayed\|run ahead' %t.log | diff - %t.untraced
// RUN: FileCheck %s --check-prefixes=SUMMARY,%{device} --input-file %t.log --implicit-check-not=Note
// RUN: %{events} --kernels | FileCheck %s --check-prefix=TAGS --implicit-check-not=sluice_events
// RUN: %{events} --facts | FileCheck %s --check-prefixes=FACTS,%{device}-FACTS
// RUN: %if !thread %{ %{sluice} report %t.json | FileCheck %s --check-prefixes=SUMMARY,%{device},REPORT %}

// DEFINE: %{fallback} = %run %t && %{events} --kernels | FileCheck %s --check-prefix=EVENTS
// RUN: %{traced} SLUICE_TRACE_TIMING=events %{fallback} -DWHY=SLUICE_TRACE_TIMING=events
// RUN: %if simulated %{ %{traced} SIMULATED_CUPTI=taken %{fallback} -DWHY='another profiler has it' %}
// RUN: %if simulated %{ %{traced} SIMULATED_CUPTI=silent %{fallback} -DWHY='CUPTI gives no records' %}
// EVENTS: about "sluice_events" device=0 reason="{{.*}}[[WHY]]
// EVENTS: 400 kernels, 0 replayed
// EVENTS: 60 kernels, 0 replayed, at least {{[2-9][0-9][0-9]|[0-9][0-9][0-9][0-9]+}} us

// RUN: %if !thread %{ rm -rf %t.d && mkdir %t.d && cd %t.d && timeout 60 %{sluice} run --summary %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SUMMARY && rmdir %t.d %}
#include "test.h"

enum { kSize = 1000 };

static int u[kSize], v[1], w[1];

// SUMMARY: Where the time went:
// SUMMARY: % Kernels
// SUMMARY-NEXT: % Copies
// SUMMARY-NEXT: % Waiting for launches
// SUMMARY-NEXT: % Start-up
// SUMMARY-NEXT: % Host work
// SUMMARY: Host work:
int main(void) {
#pragma omp target data map(tofrom : u, v, w)
  {
    for (int step = 0; step < 400; ++step) {
      // TAGS: line [[#@LINE+4]]: 400 kernels, {{[1-9][0-9]+}} replayed
      // FACTS: construct "target" task=2 {{.*}} ahead=true
      // cuda-FACTS: kernel {{.*}} task=2 teams=2 threads={{[0-9]+}} iterations=1000 registers={{[1-9][0-9]*}} resident={{[1-9]}}
      // host-FACTS: kernel "main:[[#@LINE+1]]" task=2 file=
#pragma omp target teams distribute parallel for num_teams(2)
      for (int i = 0; i < kSize; ++i) ++u[i];
    }
    // FACTS: construct "target update" {{.*}} waited="results"
    // SUMMARY: 1 unchanged_run.c:[[#@LINE+1]] unchanged_run.c:[[#@LINE+6]]
#pragma omp target update from(u)
    pause_us(100000);
    // SUMMARY: Kernels: {{.*}} in 580 calls
    for (int step = 0; step < 60; ++step) {
      // TAGS: line [[#@LINE+1]]: 60 kernels, {{[1-9][0-9]}} replayed
#pragma omp target nowait depend(in : u) depend(inout : v)
      ++v[0];
      // TAGS: line [[#@LINE+3]]: 60 kernels, {{[1-9][0-9]}} replayed, at least {{[2-9][0-9][0-9]|[0-9][0-9][0-9][0-9]+}} us
      // host: 60 {{[0-9.]+ .?s}} unchanged_run.c:[[#@LINE+2]] main
      // cuda: 60 {{[0-9.]+ .?s}} {{[0-9]+}} x {{[0-9]+}} {{[1-9][0-9]*}} {{.*}}% unchanged_run.c:[[#@LINE+1]] main
#pragma omp target nowait depend(in : u) depend(inout : w)
      pause_us(300), ++w[0];
#pragma omp target nowait depend(in : v, w) depend(inout : u)
      u[0] += v[0] - w[0];
    }
#pragma omp taskwait
  }
  // REPORT: Host work between unchanged_run.c:[[#@LINE-17]] and unchanged_run.c:[[#@LINE-12]]
  EXPECT(u[0] == 400 && u[kSize - 1] == 400 && w[0] == 60);
}
