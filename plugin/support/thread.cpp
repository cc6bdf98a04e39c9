#include "support/thread.h"

#include <sched.h>

#include <atomic>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "support/error.h"
#include "support/last_thread.h"
#include "support/thread_list.h"

namespace sluice {
namespace {

// Of all threads together: if Sluice is loaded late, libomp may have bound each to one core.
std::optional<cpu_set_t> current_affinity() noexcept {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return std::nullopt;
  for (const pid_t id : thread_list::ids()) {
    if (cpu_set_t more; sched_getaffinity(id, sizeof more, &more) == 0) CPU_OR(&cpus, &cpus, &more);
  }
  return cpus;
}

const std::optional<cpu_set_t> kAffinityAtLoad = current_affinity();

thread_local bool is_runtime_thread = false;

std::atomic<std::size_t> all_stack_bytes{0};  // Of the live threads. Relaxed: a hint.

struct Start : Immovable {
  Start(std::function<void()> work, std::size_t bytes) : body(std::move(work)), stack_bytes(bytes) {
    all_stack_bytes.fetch_add(stack_bytes, std::memory_order_relaxed);
  }
  ~Start() { all_stack_bytes.fetch_sub(stack_bytes, std::memory_order_relaxed); }

  const std::function<void()> body;
  const std::size_t stack_bytes;
};

void* run_body(void* argument) {
  const std::unique_ptr<Start> start(static_cast<Start*>(argument));
  is_runtime_thread = true;
  or_fatal(unbind_this_thread);
  or_fatal(start->body);
  return nullptr;
}

}  // namespace

SignalsBlocked::SignalsBlocked() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP}) {
    sigdelset(&signals, fault);
  }
  pthread_sigmask(SIG_BLOCK, &signals, &outer_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &outer_, nullptr); }

void ThreadGroup::start(Body body) {
  if (const int status = create(std::move(body)); status != 0)
    throw Error("cannot start thread ", name_, ": ", std::generic_category().message(status));
}

bool ThreadGroup::try_start(Body body) {
  return stack::affordable(use_, all_stack_bytes.load(std::memory_order_relaxed)) > 0 &&
         create(std::move(body)) == 0;
}

void ThreadGroup::stop(std::unique_lock<std::mutex> lock,
                       std::condition_variable& where_they_sleep) {
  std::exchange(stop_, {}).request_stop();
  const std::vector<pthread_t> leaving = std::exchange(threads_, {});
  where_they_sleep.notify_all();
  lock.unlock();
  for (const pthread_t thread : leaving) pthread_join(thread, nullptr);
}

int ThreadGroup::create(Body body) {
  last_thread::watch();
  stack::limit_malloc_arenas();
  threads_.reserve(threads_.size() + 1);  // So that a thread that has started is never lost.
  auto* const start = new Start([body = std::move(body), stop = stop_.get_token()] { body(stop); },
                                stack::bytes_for(use_));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, start->stack_bytes);
  const SignalsBlocked blocked;
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, run_body, start);
  pthread_attr_destroy(&attributes);
  if (status == 0) {
    pthread_setname_np(threads_.emplace_back(thread), name_);
  } else {
    delete start;
  }
  return status;
}

void unbind_this_thread() {
  last_thread::ignore_this_thread();
  cpu_set_t cpus;
  if (!kAffinityAtLoad || sched_getaffinity(0, sizeof cpus, &cpus) != 0) return;
  if (!CPU_EQUAL(&cpus, &*kAffinityAtLoad)) sched_setaffinity(0, sizeof cpus, &*kAffinityAtLoad);
}

std::size_t cpus_at_start() {
  return kAffinityAtLoad ? static_cast<std::size_t>(CPU_COUNT(&*kAffinityAtLoad)) : 1;
}

bool on_runtime_thread() { return is_runtime_thread; }

}  // namespace sluice
