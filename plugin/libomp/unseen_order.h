#pragma once

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define SLUICE_UNDER_TSAN
#endif
#endif

// Order that libomp keeps but Archer does not tell ThreadSanitizer of: around a league of teams,
// before the end of a task that is untied or cancelled, and from a task's destructor to the next
// task that gets its memory. In other builds these do nothing.
namespace sluice::unseen_order {

inline void before([[maybe_unused]] void* object) {
#ifdef SLUICE_UNDER_TSAN
  __tsan_release(object);
#endif
}

inline void after([[maybe_unused]] void* object) {
#ifdef SLUICE_UNDER_TSAN
  __tsan_acquire(object);
#endif
}

}  // namespace sluice::unseen_order
