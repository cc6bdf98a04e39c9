// What Sluice writes as the process ends: the rest of the trace, and the counters.
#include <cerrno>
#include <cstdio>
#include <fstream>

#include "check/check.h"
#include "device/run_ahead.h"
#include "libomp/fast_path.h"
#include "libomp/the_runtime.h"
#include "support/fork.h"
#include "support/options.h"
#include "support/rank.h"
#include "trace/trace.h"

namespace sluice {
namespace {

bool try_write(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  if (file << text << std::flush) return true;
  warn(concat("SLUICE_STATS_FILE: cannot write ", path.string(), ": ",
              std::generic_category().message(errno)));
  return false;
}

void print_stats() {
  if (in_forked_child()) return;
  or_fatal([] {
    Runtime& runtime = the_runtime();
    if (!runtime.was_used() || !options().stats) return;
    const char* const prefix = rank::line_prefix();
    std::string text = concat(prefix, "path: ", fast_path::describe(), '\n', prefix,
                              "devices: ", runtime.describe_devices(), '\n', stats::report());
    if (const std::string reasons = run_ahead::describe_reasons(); !reasons.empty())
      text += concat(prefix, "run-ahead was off because: ", reasons, '\n');
    if (!options().stats_file.empty() && try_write(rank::own_file(options().stats_file), text))
      return;
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
  });
}

// A destructor of the library, so that it follows the program's own.
__attribute__((destructor)) void write_last_words() {
  or_fatal(check::finish);
  or_fatal(trace::finish);
  print_stats();
}

}  // namespace
}  // namespace sluice
