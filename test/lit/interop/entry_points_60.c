// LLVM 22's entry points for OpenMP 6.0's interop, called as a compiler would.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
#include <sluice/sluice.h>

#include "test.h"

enum { kForDispatch = 1, kNowait = 2 };
struct Context {
  int version, flags, thread;
};
struct Dependences {
  int count;
  omp_depend_t items;  // A depend object is the address of its items.
  long rest[2];
};

int __kmpc_global_thread_num(void* location);
void* __tgt_interop_get(void*, int type, long device, int, void*, struct Context*,
                        struct Dependences*);
int __tgt_interop_use60(void*, void* object, struct Context*, struct Dependences*);
int __tgt_interop_release(void*, void* object, struct Context*, struct Dependences*);
void __tgt_target_sync(void*, int thread, void* task, void* event);
int ompx_interop_add_completion_callback(void* object, void (*)(void*, void*), void* data);

static int x, seen;

static void triple(void* unused) {
  pause_us(2000);
  x *= 3;
}

static void note(void* object, void* wanted) { seen = object == wanted ? x : -1; }

int main(void) {
  const int thread = __kmpc_global_thread_num(NULL);
  struct Context blocking = {0, 0, thread}, deferred = {0, kNowait, thread};
  omp_depend_t on_x = NULL;
#pragma omp depobj(on_x) depend(inout : x)
  struct Dependences list = {1, on_x};

#pragma omp target nowait depend(out : x) map(from : x)
  {
    pause_us(2000);
    x = 1;
  }
  void* object = __tgt_interop_get(NULL, 1, -1, 0, NULL, &deferred, &list);
  EXPECT(sluice_enqueue_host_function(object, triple, NULL) == SLUICE_SUCCESS);
  EXPECT(ompx_interop_add_completion_callback(object, note, object) == 0);
  EXPECT(__tgt_interop_use60(NULL, object, &blocking, NULL) == 0 && seen == 3);

  EXPECT(sluice_enqueue_host_function(object, triple, NULL) == SLUICE_SUCCESS);
  EXPECT(ompx_interop_add_completion_callback(object, note, object) == 0);
  omp_event_handle_t event = (omp_event_handle_t)0;
#pragma omp task detach(event) depend(out : x)
  {
  }
  EXPECT(__tgt_interop_release(NULL, object, &deferred, &list) == 0);
  omp_fulfill_event(event);
#pragma omp taskwait
  EXPECT(seen == 9 && sluice_enqueue_host_function(object, triple, NULL) != SLUICE_SUCCESS);

  struct Context dispatch = {0, kForDispatch | kNowait, thread};
  object = __tgt_interop_get(NULL, 1, 0, 0, NULL, &dispatch, NULL);
  EXPECT(__tgt_interop_get(NULL, 1, -1, 0, NULL, &dispatch, NULL) == object);
  EXPECT(sluice_enqueue_host_function(object, triple, NULL) == SLUICE_SUCCESS);
  __tgt_target_sync(NULL, thread, NULL, NULL);
  EXPECT(x == 27);
}
