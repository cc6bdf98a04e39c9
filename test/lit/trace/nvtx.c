// The ranges that a profiler gets. This file is also the profiler, which NVTX loads.
// tools/check-neighbours looks for the NSYS lines in a report of Nsight Systems.
// REQUIRES: cuda-toolkit, clang-19
// BUILD: %cc -gline-tables-only %s -o %t
// BUILD: clang-19 -DPROFILER -isystem %{cuda}/include -shared -fPIC %s -o %t.so
// RUN: env NVTX_INJECTION64_PATH=%t.so %run %t | FileCheck %s
#include <stdio.h>

#ifdef PROFILER
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

static nvtxDomainHandle_t create_domain(const char* name) { return (nvtxDomainHandle_t)name; }

static int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* range) {
  return printf("%s: push %s\n", (const char*)domain, range->message.ascii);
}

static int pop(nvtxDomainHandle_t domain) { return printf("%s: pop\n", (const char*)domain); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const NvtxExportTableCallbacks* callbacks = get_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable table = NULL;
  unsigned size = 0;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
  *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create_domain;
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
#else
int main(void) {
  int x = 0;
  // CHECK: Sluice: push target at {{.*}}nvtx.c:[[@LINE+3]]
  // CHECK-NEXT: Sluice: pop
  // NSYS: Sluice: target at {{.*}}nvtx.c:[[@LINE+1]]
#pragma omp target nowait map(x)
  x = 1;
#pragma omp taskwait
  // CHECK-NEXT: Sluice: push target update at {{.*}}nvtx.c:[[@LINE+3]]
  // CHECK-NEXT: Sluice: pop
  // NSYS: Sluice: target update at {{.*}}nvtx.c:[[@LINE+1]]
#pragma omp target update to(x)
  return x - 1;
}
#endif
