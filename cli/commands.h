#pragma once

#include <ostream>

namespace sluice::cli {

/// Replaces this process by the null-terminated `command`, with Sluice preloaded.
/// Returns a shell's exit status if the program cannot be started.
int run(char* const* command);

void print_info(std::ostream& out);

}  // namespace sluice::cli
