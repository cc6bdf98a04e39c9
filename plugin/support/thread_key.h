#pragma once

#include <pthread.h>

#include "support/error.h"

namespace sluice {

/// Has `end(value)` called when this thread ends, unless that is by `exit`. Unlike the destructor
/// of a thread_local object, it follows all of those, also comes when the main thread calls
/// `pthread_exit`, and is set up without the loader's lock. A later call replaces the value, which
/// must not be null.
template <void (*end)(void*)>
void at_thread_end(void* value) {
  static const pthread_key_t kKey = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, end) != 0) throw Error("the process is out of thread keys");
    return made;
  }();
  pthread_setspecific(kKey, value);
}

}  // namespace sluice
