// Whatever uses a device after a region that ran ahead finds that region finished. Each case has a
// process to itself, as some keep later regions from running ahead.
//
// BUILD: %cxx %s -o %t %link_sluice
// DEFINE: %{try} = %ahead %several %run %t
// RUN: %{try} region 2>&1 | FileCheck %s
// RUN: %{try} update 2>&1 | FileCheck %s
// RUN: %{try} copy_in 2>&1 | FileCheck %s
// RUN: %{try} large_copy_in 2>&1 | FileCheck %s
// RUN: %if host %{ %{try} host_pointer 2>&1 | FileCheck %s %}
// RUN: %{try} own_function 2>&1 | FileCheck %s
// RUN: %{try} copy_routine 2>&1 | FileCheck %s
// RUN: %{try} copy_between_devices 2>&1 | FileCheck %s
// RUN: %{try} fill 2>&1 | FileCheck %s
// RUN: %{try} other_device 2>&1 | FileCheck %s
// RUN: %{try} deferred_task 2>&1 | FileCheck %s
// RUN: %{try} task_behind_event 2>&1 | FileCheck %s
// RUN: %{try} team 2>&1 | FileCheck %s
// RUN: %{try} thread 2>&1 | FileCheck %s
// RUN: %{try} thread_that_ends 2>&1 | FileCheck %s
// RUN: %{try} reuse_after_free 2>&1 | FileCheck %s
// RUN: %{try} reuse_after_unmapping 2>&1 | FileCheck %s
// RUN: %{try} mapped_pointer 2>&1 | FileCheck %s
// RUN: %{try} device_pointer 2>&1 | FileCheck %s
// RUN: %{try} interop 2>&1 | FileCheck %s
// RUN: %{try} pause 2>&1 | FileCheck %s
// CHECK: sluice: constructs run ahead: {{[1-9]}}
#include <sluice/sluice.h>

#include <map>
#include <string>
#include <thread>
#include <vector>

#include "Inputs/slow_region.h"

namespace {

int cell;

int read_by_region() {
  int seen = 0;
#pragma omp target map(cell) map(from : seen)
  seen = cell;
  return seen;
}

void copy(void* to, int to_device, const void* from, int from_device) {
  EXPECT(omp_target_memcpy(to, from, sizeof(int), 0, 0, to_device, from_device) == 0);
}

int read_at(const int* address, int device) {
  int seen = 0;
  copy(&seen, omp_get_initial_device(), address, device);
  return seen;
}

int* new_cell(int device) {
  void* const memory = omp_target_alloc(sizeof(int), device);
  return static_cast<int*>(omp_target_memset(memory, 0, sizeof(int), device));
}

void slow_region_at(int* address) {
#pragma omp target is_device_ptr(address)
  {
    pause_us(PAUSE_US);
    ++*address;
  }
}

void region() {
  slow_region(&cell);
  EXPECT(read_by_region() == 1);
}

void update() {
  slow_region(&cell);
#pragma omp target update from(cell)
  EXPECT(cell == 1);
}

// The copy follows the region, and takes its value before the program changes that.
void copy_in() {
  slow_region(&cell);
  cell = 7;
#pragma omp target update to(cell)
  cell = 8;
  EXPECT(read_by_region() == 7);
}

// It is too large to be taken at once.
void large_copy_in() {
  std::vector<int> values(1 << 22, 7);
  int* const large = values.data();
  int seen = 0;
#pragma omp target enter data map(alloc : large[0 : values.size()])
  slow_region(&cell);
#pragma omp target update to(large[0 : values.size()])
  values.back() = 8;
  const std::size_t last = values.size() - 1;
#pragma omp target map(from : seen)
  seen = large[last];
  EXPECT(seen == 7);
}

void host_pointer() {
  int unmapped = 0;
  slow_region(&cell);
  slow_region(&unmapped);
  EXPECT(unmapped == 1);
}

void own_function() {
  const double start = slow_region(&cell);
  int count = 0;
  EXPECT(sluice_device_count(&count) == SLUICE_SUCCESS && has_waited(start));
}

void copy_routine() {
  int* const own = new_cell(0);
  slow_region_at(own);
  EXPECT(read_at(own, 0) == 1);
}

void copy_between_devices() {
  int *const own = new_cell(0), *const other = new_cell(1);
  slow_region_at(own);
  copy(other, 1, own, 0);
  EXPECT(read_at(other, 1) == 1);
}

void fill() {
  int* const own = new_cell(0);
  slow_region_at(own);
  omp_target_memset(own, 0, sizeof(int), 0);
  pause_us(2L * PAUSE_US);
  EXPECT(read_at(own, 0) == 0);
}

void other_device() {
  int seen = 0;
#pragma omp target device(1) map(seen)
  ++seen;
  const double start = slow_region(&cell);
#pragma omp target device(1) map(seen)
  ++seen;
  EXPECT(has_waited(start) && seen == 2);
}

void read_by_task(int* seen) {
#pragma omp target nowait depend(inout : cell) map(cell) map(from : seen[0 : 1])
  *seen = cell;
}

void deferred_task() {
  int seen = 0;
  for (int turn = 1; turn <= 2; ++turn) {
    slow_region(&cell);
    read_by_task(&seen);
#pragma omp taskwait
    EXPECT(seen == turn);
  }
}

// The task is older than the region, and yet has to follow it.
void task_behind_event() {
  int seen = 0;
  auto event = static_cast<omp_event_handle_t>(0);
#pragma omp task detach(event) depend(out : cell)
  {
  }
  read_by_task(&seen);
  slow_region(&cell);
  omp_fulfill_event(event);
#pragma omp taskwait
  EXPECT(seen == 1);
}

void team() {
  slow_region(&cell);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) EXPECT(read_by_region() == 1);
}

void thread() {
  slow_region(&cell);
  std::thread([] { EXPECT(read_by_region() == 1); }).join();
}

// After enough constructs alone, any thread runs ahead.
void thread_that_ends() {
  std::thread([] {
    for (int turn = 0; turn < 1100; ++turn) {
#pragma omp target update to(cell)
    }
    slow_region(&cell);
  }).join();
  EXPECT(read_by_region() == 1);
}

void reuse_after_free() {
  int* const own = new_cell(0);
  const double start = unseen_seconds();
  slow_region_at(own);
  omp_target_free(own, 0);
  EXPECT(has_waited(start));
}

// The first region writes to its copy after the program has gone on to map another variable.
void reuse_after_unmapping() {
  int first = 0;
#pragma omp target map(to : first)
  {
    pause_us(PAUSE_US);
    first = 5;
  }
  int second = 0;
#pragma omp target map(tofrom : second)
  {
    pause_us(2L * PAUSE_US);
    ++second;
  }
  EXPECT(first == 0 && second == 1);
}

void mapped_pointer() {
  const double start = slow_region(&cell);
  EXPECT(omp_get_mapped_ptr(&cell, 0) != nullptr && has_waited(start));
}

void device_pointer() {
  const double start = slow_region(&cell);
  int* pointer = &cell;
#pragma omp target data use_device_ptr(pointer)
  EXPECT(pointer != &cell && has_waited(start));
}

// Foreign work needs no construct, so no region runs ahead while the object lives.
void interop() {
  double start = slow_region(&cell);
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  EXPECT(has_waited(start));
  start = slow_region(&cell);
  EXPECT(has_waited(start));
#pragma omp interop destroy(object)
}

void pause_device() {
  const double start = slow_region(&cell);
  EXPECT(omp_pause_resource(omp_pause_soft, 0) == 0 && has_waited(start));
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> cases{{"region", region},
                                                {"update", update},
                                                {"copy_in", copy_in},
                                                {"large_copy_in", large_copy_in},
                                                {"host_pointer", host_pointer},
                                                {"own_function", own_function},
                                                {"copy_routine", copy_routine},
                                                {"copy_between_devices", copy_between_devices},
                                                {"fill", fill},
                                                {"other_device", other_device},
                                                {"deferred_task", deferred_task},
                                                {"task_behind_event", task_behind_event},
                                                {"team", team},
                                                {"thread", thread},
                                                {"thread_that_ends", thread_that_ends},
                                                {"reuse_after_free", reuse_after_free},
                                                {"reuse_after_unmapping", reuse_after_unmapping},
                                                {"mapped_pointer", mapped_pointer},
                                                {"device_pointer", device_pointer},
                                                {"interop", interop},
                                                {"pause", pause_device}};
#pragma omp target enter data map(alloc : cell)
  omp_target_memset(omp_get_mapped_ptr(&cell, 0), 0, sizeof cell, 0);
  cases.at(argv[1])();
}
