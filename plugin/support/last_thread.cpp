#include "support/last_thread.h"

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <set>
#include <span>
#include <thread>
#include <utility>

#include "support/thread.h"
#include "support/thread_list.h"

namespace sluice::last_thread {
namespace {

struct Ignored {
  std::mutex mutex;
  std::set<pid_t> threads;  // Guarded by mutex.
};

// Each has the id of the process for which it is true, so that a forked child starts afresh.
// Sequentially consistent: of two threads that set one each, at least one sees both.
std::atomic<pid_t> watched{0};
std::atomic<pid_t> main_has_ended{0};
std::atomic<pid_t> has_lookout{0};

bool main_is_zombie() { return thread_list::status(getpid(), "State").starts_with('Z'); }

bool is_ignored(pid_t thread) {
  auto& ignored = immortal<Ignored>();
  const std::lock_guard lock(ignored.mutex);
  return ignored.threads.contains(thread);
}

void stop_ignoring(void* /*unused*/) {
  if (watched != getpid()) return;
  auto& ignored = immortal<Ignored>();
  const std::lock_guard lock(ignored.mutex);
  ignored.threads.erase(thread_list::own_id());
}

// The driver's are "cuda-EvtHandlr", and "cuda" with a long hexadecimal number.
bool has_name_of_driver(pid_t thread) {
  constexpr std::size_t kLeastLetters = 12;
  const std::string name = thread_list::status(thread, "Name");
  return name == "cuda-EvtHandlr" ||
         (name.starts_with("cuda") && name.size() >= kLeastLetters &&
          name.find_first_not_of("0123456789abcdef", 4) == std::string::npos);
}

void* look_out(void* unused);

bool is_in_helping_library(const dl_phdr_info& module, Address code) {
  const std::string_view path = module.dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  constexpr std::array kPrefixes{"libomp.", "libomp-", "libiomp5", "libcupti.",
                                 "libhsa-runtime64."};
  if (std::ranges::none_of(kPrefixes, [&](const char* each) { return name.starts_with(each); }))
    return false;
  return std::ranges::any_of(std::span(module.dlpi_phdr, module.dlpi_phnum), [&](const auto& part) {
    return part.p_type == PT_LOAD && code - (module.dlpi_addr + part.p_vaddr) < part.p_memsz;
  });
}

// What a thread has run does not tell: libomp starts threads for a league that no code may ever
// reach. They are idle unless a thread that leads them is alive. CUPTI and HSA have threads too.
bool was_started_by_helping_library(pid_t thread) {
  Address start = thread_list::start_function(thread, reinterpret_cast<Address>(look_out));
  const auto contains = [](dl_phdr_info* module, std::size_t /*size*/, void* code) {
    return is_in_helping_library(*module, *static_cast<Address*>(code)) ? 1 : 0;
  };
  return dl_iterate_phdr(contains, &start) != 0;
}

/// `of_program` is the thread that was found last time, which spares a search while it lives.
bool program_has_ended(pid_t& of_program) {
  const auto is_of_program = [](pid_t thread) {
    if (thread == getpid()) return !main_is_zombie();
    return !is_ignored(thread) && !has_name_of_driver(thread) &&
           !was_started_by_helping_library(thread);
  };
  const auto exists = [](pid_t thread) { return syscall(SYS_tgkill, getpid(), thread, 0) == 0; };
  if (of_program != 0 && exists(of_program) && is_of_program(of_program)) return false;
  const std::vector<pid_t> threads = thread_list::ids();
  if (const auto found = std::ranges::find_if(threads, is_of_program); found != threads.end()) {
    of_program = *found;
    return false;
  }
  // The list was complete if the count agrees, and none has left since to make room for another.
  return thread_list::status(thread_list::own_id(), "Threads") == std::to_string(threads.size()) &&
         std::ranges::all_of(threads, exists);
}

void* look_out(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "sluice-exit");
  or_fatal([] {
    constexpr std::chrono::milliseconds kPeriod{20};
    unbind_this_thread();
    for (pid_t of_program = 0; !program_has_ended(of_program);)
      std::this_thread::sleep_for(kPeriod);
  });
  // Exit handlers can be interrupted, but not by what the program had chosen to leave pending.
  sigset_t pending;
  sigpending(&pending);
  pthread_sigmask(SIG_SETMASK, &pending, nullptr);
  std::exit(EXIT_SUCCESS);
}

// The lookout is no runtime thread, since exit handlers wait for work in flight only on the
// program's threads.
void start_lookout_if_due() {
  const pid_t process = getpid();
  if (watched != process || main_has_ended != process || has_lookout.exchange(process) == process)
    return;
  const SignalsBlocked blocked;
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, look_out, nullptr) == 0) {
    pthread_detach(thread);
  } else {
    has_lookout = 0;
    warn("cannot start the thread that would end the process with the program's last thread");
  }
}

// Other threads ask too: a main thread that has neither loaded nor used Sluice does not come here.
void note_end(void* /*unused*/) {
  or_fatal([] {
    if (thread_list::own_id() == getpid() || (watched == getpid() && main_is_zombie()))
      main_has_ended = getpid();
    start_lookout_if_due();
  });
}

__attribute__((constructor)) void expect_end_of_this_thread() {
  or_fatal([] { at_thread_end<note_end>(&watched); });
}

}  // namespace

void watch() {
  watched = getpid();
  if (!on_runtime_thread()) expect_end_of_this_thread();
  start_lookout_if_due();
}

void ignore_this_thread() {
  static thread_local bool is_listed = false;
  if (std::exchange(is_listed, true)) return;
  auto& ignored = immortal<Ignored>();
  at_thread_end<stop_ignoring>(&ignored);
  const std::lock_guard lock(ignored.mutex);
  ignored.threads.insert(thread_list::own_id());
}

}  // namespace sluice::last_thread
