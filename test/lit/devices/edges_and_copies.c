// A value goes round the devices, by regions and copies that depend orders. With peer access, every
// edge is a wait on a device, and no task is held.
//
// RUN: %several %run %t
// RUN: %several SLUICE_PEER_ACCESS=0 SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s --check-prefix=STAGED
// STAGED: sluice: bytes by peer access: 0{{$}}
// RUN: %several SLUICE_STATS=1 %run %t ring_only 2>&1 | FileCheck %s --check-prefix=DIRECT
// DIRECT: sluice: held tasks: 0{{$}}
// DIRECT: sluice: device waits: {{[1-9]}}
// DIRECT: sluice: bytes by peer access: {{[1-9]}}
#include <string.h>

#include "test.h"

enum { kMost = 16, kHops = 24, kLength = 100000 };

static int devices, host;
static int* memory[kMost];

static void triple_plus(int device, int k) {
  int* const own = memory[device];
#pragma omp target device(device) nowait depend(inout : memory) is_device_ptr(own)
  {
    pause_us(2000);
    own[kLength - 1] = (3 * own[kLength - 1] + k) % 1009;
  }
}

static void ring(void) {
  int wanted = 0, found = 0;
  omp_depend_t in_turn;
#pragma omp depobj(in_turn) depend(inout : memory)
  EXPECT(omp_target_memset(memory[0], 0, kLength * sizeof(int), 0));
  for (int k = 0; k < kHops; ++k) {
    const int from = k % devices, to = (k + 1) % devices;
    triple_plus(from, k);
    wanted = (3 * wanted + k) % 1009;
    EXPECT(!omp_target_memcpy_async(memory[to], memory[from], kLength * sizeof(int), 0, 0, to, from,
                                    1, &in_turn));
  }
#pragma omp taskwait
  const int last = kHops % devices;
  EXPECT(!omp_target_memcpy(&found, memory[last], sizeof found, 0, (kLength - 1) * sizeof(int),
                            host, last));
  EXPECT(found == wanted);
}

static void rectangle(void) {
  static int next;
  int source[4][5], found[3][3];
  for (int k = 0; k < 20; ++k) source[k / 5][k % 5] = ++next;
  const size_t volume[] = {2, 3}, from_start[] = {1, 2}, to_start[] = {1, 0}, from_size[] = {4, 5},
               to_size[] = {3, 3};
  EXPECT(!omp_target_memcpy(memory[0], source, sizeof source, 0, 0, 0, host));
  EXPECT(!omp_target_memcpy_rect(memory[1], memory[0], sizeof(int), 2, volume, to_start, from_start,
                                 to_size, from_size, 1, 0));
  EXPECT(!omp_target_memcpy(found, memory[1], sizeof found, 0, 0, host, 1));
  EXPECT(!memcmp(found[1], &source[1][2], sizeof found[1]) &&
         !memcmp(found[2], &source[2][2], sizeof found[2]));
}

// Meanwhile a device makes its own copies in another way.
static void beside_a_gate(void) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t ready = (omp_event_handle_t)0;
#pragma omp task detach(ready) depend(out : object)
  {
  }
#pragma omp interop init(targetsync : object) device(1) nowait depend(in : object)
  rectangle();
  omp_fulfill_event(ready);
#pragma omp taskwait
#pragma omp interop destroy(object)
}

// Memory knows its device, whatever number comes with it.
static void wrong_numbers(void) {
  int value = 0;
  EXPECT(omp_target_memset(memory[1], 1, sizeof value, 0));
  EXPECT(!omp_target_memcpy(memory[0], memory[1], sizeof value, 0, 0, 1, 1));
  EXPECT(!omp_target_memcpy(&value, memory[0], sizeof value, 0, 0, host, 1) && value == 0x01010101);
}

int main(int argc, char** argv) {
  (void)argv;
  devices = omp_get_num_devices();
  host = omp_get_initial_device();
  EXPECT(devices > 1 && devices <= kMost);
  for (int d = 0; d < devices; ++d) memory[d] = omp_target_alloc(kLength * sizeof(int), d);
  ring();
  if (argc == 1) rectangle(), wrong_numbers(), beside_a_gate();
  for (int d = 0; d < devices; ++d) omp_target_free(memory[d], 0);
}
