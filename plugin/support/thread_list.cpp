#include "support/thread_list.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "support/safe_read.h"
#include "support/text.h"

namespace sluice::thread_list {
namespace {

Address robust_list_of(pid_t thread) {
  void* head = nullptr;
  std::size_t bytes = 0;
  return syscall(SYS_get_robust_list, thread, &head, &bytes) == 0 ? address_of(head) : 0;
}

/// Zero if nothing is mapped there, as when the thread has just ended.
Address word_at(Address address) {
  Address word = 0;
  return safe_read(&word, address, sizeof word) == Read::done ? word : 0;
}

}  // namespace

pid_t own_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

std::vector<pid_t> ids() {
  std::vector<pid_t> all;
  std::error_code ignored;
  for (std::filesystem::directory_iterator thread("/proc/self/task", ignored), end; thread != end;
       thread.increment(ignored)) {
    all.push_back(static_cast<pid_t>(std::strtol(thread->path().filename().c_str(), nullptr, 10)));
  }
  return all;
}

std::string status(pid_t thread, std::string_view field) {
  const std::string label = concat(field, ":\t");
  std::ifstream file(concat("/proc/self/task/", thread, "/status"));
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(label)) return line.substr(label.size());
  }
  return {};
}

// glibc has no call for this. It keeps the function in the thread's record, after the list of
// robust mutexes whose address the kernel knows. The caller's own record shows how far after.
Address start_function(pid_t thread, Address own) {
  constexpr std::size_t kRecordBytes = 2048;
  const Address ours = robust_list_of(own_id());
  const Address theirs = robust_list_of(thread);
  if (ours == 0 || theirs == 0) return 0;
  for (std::size_t offset = 0; offset < kRecordBytes; offset += sizeof(Address)) {
    if (word_at(ours + offset) == own) return word_at(theirs + offset);
  }
  return 0;
}

}  // namespace sluice::thread_list
