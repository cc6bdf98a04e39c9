// A small OMPT tool, in the program itself. Under WITH_EMI it registers the _emi callbacks too,
// which then take the place of the others.
// RUN: %run %t | FileCheck %s --check-prefixes CHECK,PLAIN --match-full-lines
// RUN: env WITH_EMI=1 %run %t | FileCheck %s --check-prefixes CHECK,EMI --match-full-lines
// RUN: env OMP_TOOL=disabled %run %t | count 0
// ThreadSanitizer needs Archer to be the tool.
// UNSUPPORTED: thread
#include <omp-tools.h>
#include <string.h>

#include "test.h"

static int data[4];
static const void* data_on_device;
static ompt_id_t open_construct;
static uint64_t module;
static _Thread_local int thread_has_begun;

int main(void);

static const char* end_name(ompt_scope_endpoint_t endpoint) {
  return endpoint == ompt_scope_begin ? "begin" : "end";
}

static const char* place(const void* address, int device) {
  if (address == NULL) return "nothing";
  if (device == omp_get_initial_device()) return address == data ? "data" : "?";
  return device == 0 && address == data_on_device ? "its copy" : "?";
}

static void on_thread(ompt_thread_t type, ompt_data_t* thread) { thread_has_begun = 1; }

static void on_initialize(int device, const char* type, ompt_device_t* identity,
                          ompt_function_lookup_t lookup, const char* documentation) {
  EXPECT(strlen(type) > 0 && identity != NULL && lookup("ompt_start_trace") == NULL);
  printf("initialize %d\n", device);
}

static void on_finalize(int device) { printf("finalize %d\n", device); }

static void on_load(int device, const char* file, int64_t offset, void* in_file, size_t bytes,
                    void* image, void* on_device, uint64_t id) {
  EXPECT(strstr(file, "ompt.c.tmp") != NULL && bytes > 4 && memcmp(image, "\177ELF", 4) == 0);
  module = id;
  printf("load %d\n", device);
}

static void on_unload(int device, uint64_t id) {
  EXPECT(id == module);
  printf("unload %d\n", device);
}

static void on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                      ompt_data_t* task, ompt_id_t id, const void* caller) {
  EXPECT(device == 0 && task != NULL && id != 0);
  EXPECT(labs((const char*)caller - (const char*)main) < 0x10000);
  EXPECT(open_construct == (endpoint == ompt_scope_begin ? 0 : id));
  open_construct = endpoint == ompt_scope_begin ? id : 0;
  printf("%s target %d\n", end_name(endpoint), kind);
}

static void on_data(ompt_id_t construct, ompt_id_t id, ompt_target_data_op_t kind, void* from,
                    int from_device, void* to, int to_device, size_t bytes, const void* caller) {
  EXPECT(construct == open_construct && id != 0 && thread_has_begun);
  if (kind == ompt_target_data_alloc) data_on_device = to;
  printf("data %d: %zu bytes from %s to %s\n", kind, bytes, place(from, from_device),
         place(to, to_device));
}

static void on_submit(ompt_id_t construct, ompt_id_t id, unsigned teams) {
  EXPECT(construct == open_construct && id != 0);
  printf("submit %u\n", teams);
}

// These keep numbers of their own in the runtime's slots, and expect to get them back.
static void on_target_emi(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                          ompt_data_t* task, ompt_data_t* target_task, ompt_data_t* construct,
                          const void* caller) {
  static ompt_id_t count = 1000;
  if (endpoint == ompt_scope_begin) construct->value = ++count;
  on_target(kind, endpoint, device, task, construct->value, caller);
}

static void on_data_emi(ompt_scope_endpoint_t endpoint, ompt_data_t* target_task,
                        ompt_data_t* construct, ompt_id_t* id, ompt_target_data_op_t kind,
                        void* from, int from_device, void* to, int to_device, size_t bytes,
                        const void* caller) {
  static int is_open;
  EXPECT(is_open == (endpoint == ompt_scope_end));
  is_open = !is_open;
  if (endpoint == ompt_scope_begin) {
    *id = 77;
  } else {
    EXPECT(*id == 77);
    on_data(construct->value, *id, kind, from, from_device, to, to_device, bytes, caller);
  }
}

static void on_submit_emi(ompt_scope_endpoint_t endpoint, ompt_data_t* construct, ompt_id_t* id,
                          unsigned teams) {
  EXPECT(construct->value == open_construct);
  printf("%s submit %u\n", end_name(endpoint), teams);
}

static int start(ompt_function_lookup_t lookup, int host, ompt_data_t* tool) {
  const ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
#define SET(event, function) \
  EXPECT(set(ompt_callback_##event, (ompt_callback_t)(function)) == ompt_set_always)
  SET(thread_begin, on_thread);
  SET(device_initialize, on_initialize);
  SET(device_finalize, on_finalize);
  SET(device_load, on_load);
  set(ompt_callback_device_unload, (ompt_callback_t)on_unload);  // libomp 19 answers "never".
  SET(target, on_target);
  SET(target_data_op, on_data);
  SET(target_submit, on_submit);
  if (getenv("WITH_EMI") == NULL) return 1;
  SET(target_emi, on_target_emi);
  SET(target_data_op_emi, on_data_emi);
  SET(target_submit_emi, on_submit_emi);
  return 1;
}

static void stop(ompt_data_t* tool) { puts("the tool ends"); }

ompt_start_tool_result_t* ompt_start_tool(unsigned version, const char* runtime) {
  static ompt_start_tool_result_t tool = {start, stop, {0}};
  return &tool;
}

int main(void) {
  // CHECK: initialize 0
  // CHECK-NEXT: load 0
  // CHECK-NEXT: begin target 1
  // CHECK-NEXT: data 1: 16 bytes from data to its copy
  // CHECK-NEXT: data 2: 16 bytes from data to its copy
  // PLAIN-NEXT: submit 2
  // EMI-NEXT: begin submit 2
  // EMI-NEXT: end submit 2
  // CHECK-NEXT: data 3: 16 bytes from its copy to data
  // CHECK-NEXT: data 4: 16 bytes from its copy to nothing
  // CHECK-NEXT: end target 1
#pragma omp target teams distribute num_teams(2) map(data)
  for (int i = 0; i < 4; ++i) data[i] = i;

  // CHECK-NEXT: begin target 10
  // CHECK-NEXT: data 1: 16 bytes from data to its copy
  // CHECK-NEXT: data 18: 16 bytes from data to its copy
  // CHECK-NEXT: end target 10
#pragma omp target enter data map(to : data) nowait
#pragma omp taskwait
  // CHECK-NEXT: begin target 9
  // CHECK: end target 9
#pragma omp target nowait
  data[0] = 5;
#pragma omp taskwait
  // CHECK-NEXT: begin target 4
  // CHECK-NEXT: data 3: 16 bytes from its copy to data
  // CHECK-NEXT: end target 4
#pragma omp target update from(data)
  // CHECK-NEXT: begin target 3
  // CHECK-NEXT: data 4: 16 bytes from its copy to nothing
  // CHECK-NEXT: end target 3
#pragma omp target exit data map(release : data)

  // CHECK-NEXT: data 1: 16 bytes from nothing to its copy
  // CHECK-NEXT: data 2: 8 bytes from data to its copy
  // CHECK-NEXT: data 5: 16 bytes from data to its copy
  // CHECK-NEXT: data 6: 16 bytes from data to its copy
  void* memory = omp_target_alloc(sizeof data, 0);
  EXPECT(omp_target_memcpy(memory, data, 8, 0, 0, 0, omp_get_initial_device()) == 0);
  EXPECT(omp_target_associate_ptr(data, memory, sizeof data, 0, 0) == 0);
  EXPECT(omp_target_disassociate_ptr(data, 0) == 0);

  // This copy is held behind host code, so a thread of Sluice's enqueues it.
  // CHECK-NEXT: data 18: 4 bytes from data to its copy
  // CHECK-NEXT: data 4: 16 bytes from its copy to nothing
  omp_depend_t after_it;
#pragma omp depobj(after_it) depend(inout : data)
#pragma omp target nowait depend(out : data) device(omp_get_initial_device())
  pause_us(20000);
  EXPECT(omp_target_memcpy_async(memory, data, 4, 0, 0, 0, omp_get_initial_device(), 1,
                                 &after_it) == 0);
#pragma omp taskwait
  omp_target_free(memory, 0);
  EXPECT(data[0] == 5 && data[3] == 3);
  // CHECK-NEXT: unload 0
  // CHECK-NEXT: finalize 0
  // CHECK-NEXT: the tool ends
}
