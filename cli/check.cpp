#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "cli/commands.h"
#include "cli/report/races.h"
#include "support/error.h"
#include "support/lifetime.h"

namespace sluice::cli {
namespace {

constexpr int kCertainRace = 66;  // As ThreadSanitizer's.
constexpr int kNotChecked = 3;
constexpr int kFirstSignalStatus = 128;

std::atomic<pid_t> child{0};  // Relaxed: only this thread and its handler use it.

[[noreturn]] void fail(const char* action) {
  throw Error("cannot ", action, ": ", std::generic_category().message(errno));
}

std::string make_verdict_file() {
  std::string path =
      std::filesystem::absolute(std::filesystem::temp_directory_path() / "sluice-check-XXXXXX");
  const int file = mkstemp(path.data());
  if (file < 0 || write(file, "[", 1) != 1) fail("write a file in the temporary folder");
  close(file);
  return path;
}

/// Returns the exit status as a shell gives it. The report is due even if the user ends the
/// program.
int run_and_wait(char* const* command) {
  const pid_t started = fork();
  if (started < 0) fail("start a process");
  if (started == 0) _exit(or_fatal([&] { return run(command, {}); }));
  child.store(started, std::memory_order_relaxed);
  // A terminal sends the first two to the program as well.
  for (const int number : {SIGINT, SIGQUIT}) std::signal(number, SIG_IGN);
  for (const int number : {SIGTERM, SIGHUP})
    std::signal(number, [](int own) { kill(child.load(std::memory_order_relaxed), own); });
  int status = 0;
  while (waitpid(started, &status, 0) < 0) {
    if (errno != EINTR) fail("wait for the program");
  }
  return WIFSIGNALED(status) ? kFirstSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

int check(char* const* command, bool reruns) {
  const std::string path = make_verdict_file();
  const ScopeExit remove([&] { unlink(path.c_str()); });
  setenv("SLUICE_CHECK_FILE", path.c_str(), 1);
  if (!reruns) setenv("SLUICE_CHECK_RERUNS", "0", 1);
  const int status = run_and_wait(command);
  std::ifstream file(path);
  const report::Verdicts verdicts = report::read_verdicts(file);
  if (verdicts.processes > 0 || status == 0) std::cerr << report::to_text(verdicts);
  if (verdicts.certain() > 0) return kCertainRace;
  const bool is_whole = verdicts.processes > 0 && verdicts.reasons_to_stop.empty();
  return status == 0 && !is_whole ? kNotChecked : status;
}

}  // namespace sluice::cli
