#pragma once

#include <string>

#include "linalg/reader.h"

namespace sluice::linalg {

// These throw an Error whose cause is bad_argument, and which names the argument.

Call read_call(const Request& request, std::span<const Word> words);
Copy read_matrix_copy(const char* name, Precision precision, std::span<const Word> words);

/// Whether the data can make the routine's `info` positive.
[[nodiscard]] bool can_fail(Routine routine);
std::string explain_failure(Routine routine, int info);

}  // namespace sluice::linalg
