#pragma once

#include <ostream>
#include <string>

namespace sluice::cli {

struct RunOptions {
  std::string trace_file;  // Empty for no trace.
  bool prints_summary = false;
};

/// Replaces this process by the null-terminated `command`, with Sluice preloaded. Returns a shell's
/// exit status if it cannot be started.
int run(char* const* command, const RunOptions& options);

/// Runs the command under the check, prints its races, and returns the exit status.
int check(char* const* command, bool reruns);

/// Whether `flags` takes that as an architecture.
[[nodiscard]] bool is_architecture(const std::string& text);
/// All that a compile or a link needs to use Sluice and its device library, as a shell reads it.
[[nodiscard]] std::string flags(const std::string& compiler, const std::string& architecture);

void print_machine_info(std::ostream& out);

/// Returns whether the regions of the program or library would run on a device.
[[nodiscard]] bool print_program_info(std::ostream& out, const std::string& name);

}  // namespace sluice::cli
