#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <system_error>

#include "cli/commands.h"
#include "cli/installation.h"
#include "support/error.h"

namespace sluice::cli {
namespace {

constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

void prepend(const char* variable, const std::string& entry) {
  const char* const rest = std::getenv(variable);
  const bool alone = rest == nullptr || *rest == '\0';
  setenv(variable, (alone ? entry : concat(entry, ':', rest)).c_str(), 1);
}

}  // namespace

int run(char* const* command, const RunOptions& options) {
  namespace fs = std::filesystem;
  const fs::path folder = stand_in_folder();
  const std::string library = folder / "libsluice.so";
  if (!fs::exists(library)) throw Error("the installation is incomplete: ", library, " is missing");
  if (library.find_first_of(":;") != std::string::npos) {
    throw Error("the dynamic loader cannot use ", library, ": its path has a ':' or ';'");
  }
  // The folder supplies the name libomptarget; the preload puts the hooks ahead of libomp.
  prepend("LD_LIBRARY_PATH", folder);
  // The loader splits this list at spaces too, but finds a bare name through the path above.
  prepend("LD_PRELOAD", library.find(' ') == std::string::npos ? library : "libsluice.so");

  // The program may change its folder before the trace is written.
  if (!options.trace_file.empty())
    setenv("SLUICE_TRACE", fs::absolute(options.trace_file).c_str(), 1);
  if (options.prints_summary) setenv("SLUICE_SUMMARY", "1", 1);
  // A trace has timed events, each of which holds up its hardware channel. The driver has 8 of
  // those unless it is told otherwise.
  const char* const trace = std::getenv("SLUICE_TRACE");
  if (options.prints_summary || (trace != nullptr && *trace != '\0'))
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);

  execvp(command[0], command);
  const int cause = errno;
  std::cerr << "sluice: error: cannot run " << command[0] << ": "
            << std::generic_category().message(cause) << '\n';
  return cause == ENOENT ? kNotFound : kCannotExecute;
}

}  // namespace sluice::cli
