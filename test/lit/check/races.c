// Each kind of race is reported with its lines, its variable and its remedy, and the program still
// gets its results. The check runs one construct at a time, so the number of queues does not
// matter.
//
// REQUIRES: overlap
// UNSUPPORTED: sanitizer
// BUILD: %cc -gline-tables-only %s -o %t %link_sluice
// DEFINE: %{status} = sh -c 'expected=$1; shift; timeout -k 5 60 "$@" 2>&1; test $? = $expected' sh
// DEFINE: %{match} = FileCheck %s --implicit-check-not='{{^[0-9]+\. |EXPECT}}' --check-prefix
// RUN: %{status} 66 %{sluice} check %t reads | %{match} READS
// RUN: %{status} 0 %{sluice} check --no-reruns %t reads | %{match} NO-RERUNS
// RUN: %{status} 66 %{sluice} check %t overwrites | %{match} OVERWRITES
// RUN: %{status} 66 %{sluice} check %t helper | %{match} HELPER
// RUN: %{status} 66 %{sluice} check %t clears | %{match} CLEARS
// RUN: %{status} 66 %{sluice} check %t loop | %{match} LOOP
// RUN: %{status} 66 %{sluice} check %t own_maps | %{match} OWN-MAPS
// RUN: %{status} 66 %{sluice} check %t copies | %{match} COPIES
// RUN: %{status} 66 %{sluice} check %t pointers | %{match} POINTERS
// RUN: %{status} 66 %{sluice} check %t host | %{match} HOST
// RUN: %{status} 66 %{sluice} check %t parents | %{match} PARENTS
// RUN: %{status} 0 %{sluice} check %t doubts | %{match} DOUBTS
// RUN: %if host %{ %{status} 66 %{sluice} check %t crash | %{match} CRASH %}
#include <string.h>

#include "test.h"

enum { kSize = 64 };

static int a[kSize], b[kSize], c[kSize];

// READS: sluice check: 1 certain race in 4 constructs, 2 of them deferred
// READS: 1. Certain race on 'a'
// NO-RERUNS: 1. Possible race on 'a'
// NO-RERUNS: Doubt: The region was not run again
static void reads(void) {
#pragma omp target data map(tofrom : a, b)
  {
    // READS-NEXT: First: target nowait at races.c:[[#FIRST:@LINE+1]] writes 'a'
#pragma omp target nowait
    for (int i = 0; i < kSize; ++i) a[i] = i;
    // READS-NEXT: Second: target nowait at races.c:[[#@LINE+2]] reads 'a'
    // READS-NEXT: Remedy: Add depend(inout: a) at races.c:[[#FIRST]], and add depend(in: a) at races.c:[[#@LINE+1]].
#pragma omp target nowait
    for (int i = 0; i < kSize; ++i) b[i] += a[i];
#pragma omp taskwait
  }
  EXPECT(b[7] == 7);
}

// A blocking region waits only for what its own clauses name.
// OVERWRITES: 1. Certain race on 'a'
static void overwrites(void) {
#pragma omp target data map(tofrom : a, b)
  {
    // OVERWRITES-NEXT: First: target nowait at races.c:[[#@LINE+1]] reads 'a'
#pragma omp target nowait depend(in : a) depend(out : b)
    b[0] += a[1] + 1;
    // OVERWRITES-NEXT: Second: target at races.c:[[#@LINE+2]] writes 'a'
    // OVERWRITES-NEXT: Remedy: Add depend(inout: a) at races.c:[[#@LINE+1]].
#pragma omp target
    a[1] = 5;
#pragma omp taskwait
  }
  EXPECT(b[0] == 1 && a[1] == 5);
}

// The first writes the value that is already there.
// CLEARS: 1. Certain race on 'a'
// CLEARS-NEXT: First: target nowait at races.c:[[#@LINE+4]] writes 'a'
static void clears(void) {
#pragma omp target data map(tofrom : a)
  {
#pragma omp target nowait
    a[2] = 0;
#pragma omp target
    a[2] += 3;
#pragma omp taskwait
  }
  EXPECT(a[2] == 3);
}

static void add_one(int* to, const int* from) {
#pragma omp target nowait
  to[0] = from[0] + 1;
}

// The region that reads is not the latest of its line.
// HELPER: 1. Certain race on 'from'
static void helper(void) {
  static int d[kSize];
#pragma omp target data map(tofrom : a, b, c, d)
  {
    add_one(b, a);
    add_one(d, c);
#pragma omp target
    a[0] = 5;
#pragma omp taskwait
  }
}

// LOOP: 1. Certain race on 'p'
static void loop(void) {
  int* p = a;
#pragma omp target data map(tofrom : p[0 : kSize])
  {
    for (int step = 0; step < 5000; ++step) {
      // LOOP: Remedy: Add depend(inout: p[0]) at races.c:[[#@LINE+1]]. If both only update it
#pragma omp target nowait
      ++p[3];
    }
#pragma omp taskwait
  }
  EXPECT(a[3] == 5000);
}

// OWN-MAPS: 1. Certain race on 'a'
// OWN-MAPS: 2. Certain race on 'c'
static void own_maps(void) {
#pragma omp target nowait map(from : a)
  a[0] = 1;
#pragma omp target nowait map(to : a) map(from : b)
  b[0] = a[0];
#pragma omp taskwait
  // The first has given its memory back by the time that the second runs.
#pragma omp target nowait
  b[1] = c[0];
#pragma omp target nowait
  c[0] = 2;
#pragma omp taskwait
}

static void copies(void) {
  // COPIES: 1. Certain race on 'a'
  // COPIES-NEXT: First: target update nowait at races.c:[[#@LINE+7]] writes 'a'
  // COPIES: 2. Certain race on 'b'
  // COPIES-NEXT: First: target nowait at races.c:[[#@LINE+6]] writes 'b'
  // COPIES-NEXT: Second: target data or target exit data at races.c:[[#@LINE+7]] {{.*}}'b'
  // COPIES-NEXT: Remedy: Put a taskwait before the data is unmapped
#pragma omp target enter data map(to : a, b)
  a[0] = 1;
#pragma omp target update to(a) nowait
#pragma omp target nowait depend(out : b)
  b[0] = a[0];
#pragma omp target exit data map(from : b)
#pragma omp taskwait
}

#pragma omp begin declare target
int global;
#pragma omp end declare target

// What a kernel reaches by other ways than its arguments.
// POINTERS: 1. Certain race on 'global'
// POINTERS: 2. Certain race on 'memory'
// POINTERS: 3. Certain race on 'memory'
// POINTERS: Second: omp_target_free releases 'memory'
static void pointers(void) {
#pragma omp target nowait
  global = 3;
#pragma omp target nowait map(from : a)
  a[0] = global;
#pragma omp taskwait
  int* const memory = omp_target_memset(omp_target_alloc(sizeof a, 0), 0, sizeof a, 0);
  struct {
    int* data;
  } holder = {memory + 1};
#pragma omp target nowait is_device_ptr(memory)
  memory[2] = 4;
#pragma omp target map(to : holder) map(from : b)
  b[0] = holder.data[1];
  omp_target_free(memory, 0);
#pragma omp taskwait
  EXPECT(a[0] == 3 && b[0] == 4);
}

static void host(void) {
  // HOST: 1. Certain race on 'a'
  // HOST-NEXT: First: target enter data nowait at races.c:[[#@LINE+3]] reads 'a'
  // HOST-NEXT: Second: the host changes 'a' before it has waited for that copy
  // HOST-NEXT: Remedy: Put a taskwait before the host's code.
#pragma omp target enter data map(to : a) nowait depend(out : a)
#pragma omp target nowait depend(inout : a)
  ++a[0];
  a[kSize - 1] = 1;
#pragma omp taskwait
  // The section is far from what the allocator writes as it frees the memory.
  int* const heap = calloc(kSize, sizeof *heap);
  // HOST: 2. Certain race on 'heap'
  // HOST: Second: the host frees 'heap'
#pragma omp target nowait map(from : heap[16 : 4])
  heap[16] = 1;
  free(heap);
#pragma omp taskwait
}

// PARENTS: 1. Certain race on 'a'
// PARENTS: Remedy: A depend clause orders only the tasks of one parent
static void parents(void) {
#pragma omp target enter data map(to : a)
#pragma omp parallel num_threads(2)
#pragma omp target nowait depend(inout : a)
  ++a[0];
}

// DOUBTS: sluice check: no certain race and 4 possible races
// DOUBTS: 1. Possible race on 'a'
// DOUBTS: Doubt: They change no byte in common
// DOUBTS: 2. Possible race on 'b'
// DOUBTS: Doubt: Another thread or task had waited for the first
// DOUBTS: 3. Possible race on 'c'
// DOUBTS: Doubt: An interop construct follows the first
// DOUBTS: 4. Possible race on 'a'
// DOUBTS: Doubt: Another thread or task had waited for the first
static void doubts(void) {
  for (int part = 0; part < 4; ++part) {
#pragma omp target nowait
    for (int i = part; i < kSize; i += 4) a[i] += i + 1;
  }
#pragma omp taskwait
  EXPECT(a[5] == 6);
#pragma omp target enter data map(to : b, c)
#pragma omp parallel num_threads(2)
#pragma omp critical
  {
#pragma omp target nowait
    ++b[0];
#pragma omp taskwait
  }
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
#pragma omp target nowait depend(out : c)
  c[0] = 1;
#pragma omp interop use(object) nowait depend(in : c)
#pragma omp target
  c[0] = 2;
#pragma omp interop destroy(object)
  int is_done = 0;
#pragma omp target nowait depend(out : a)
  a[0] = 7;
#pragma omp task depend(in : a) shared(is_done)
  __atomic_store_n(&is_done, 1, __ATOMIC_RELEASE);
  EXPECT(await_flag(&is_done, 1));
#pragma omp target
  a[0] = 8;
#pragma omp taskwait
}

// CRASH: 1. Certain race on 'a'
// CRASH: Why: The region crashed or hung
static void crash(void) {
#pragma omp target enter data map(to : a)
#pragma omp target nowait
  a[0] = 1;
#pragma omp target nowait
  if (a[0] == 0) __builtin_trap();
#pragma omp taskwait
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {{"reads", reads},       {"overwrites", overwrites}, {"loop", loop},
               {"own_maps", own_maps}, {"copies", copies},         {"pointers", pointers},
               {"host", host},         {"parents", parents},       {"doubts", doubts},
               {"crash", crash},       {"helper", helper},         {"clears", clears}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; ++k) {
    if (strcmp(argv[1], cases[k].name) == 0) cases[k].run();
  }
}
