#include "runtime/loader_lock.h"

#include <dlfcn.h>

#include <atomic>
#include <exception>
#include <utility>

#include "runtime/exported.h"
#include "support/error.h"

// glibc has no call that takes the lock, but dlsym holds it while it resolves an indirect function.
namespace {

struct LockedWork {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

thread_local LockedWork* waiting_job = nullptr;

void run_waiting_job() noexcept {
  LockedWork* const job = std::exchange(waiting_job, nullptr);
  if (job == nullptr) return;
  try {
    job->work();
  } catch (...) {
    job->failure = std::current_exception();
  }
}

void nothing() {}

}  // namespace

extern "C" auto resolve_under_loader_lock() -> void (*)() {
  run_waiting_job();
  return nothing;
}

SLUICE_EXPORT void __sluice_loader_lock() __attribute__((ifunc("resolve_under_loader_lock")));

void sluice::under_loader_lock(const std::function<void()>& work) {
  LockedWork job{.work = work, .failure = {}};
  waiting_job = &job;
  [[maybe_unused]] const void* const found = dlsym(RTLD_DEFAULT, "__sluice_loader_lock");
  if (waiting_job != nullptr) {
    static std::atomic_flag warned;  // Relaxed: it only elects the thread that warns.
    if (!warned.test_and_set(std::memory_order_relaxed)) {
      warn(
          "cannot take the dynamic loader's lock; a dlopen or dlclose may hang or crash while "
          "another thread offloads");
    }
    run_waiting_job();
  }
  if (job.failure) std::rethrow_exception(job.failure);
}
