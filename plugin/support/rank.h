#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

/// What an MPI launcher has told this process, which needs no MPI library.
namespace sluice::rank {

/// Among the ranks on this machine; empty without a launcher.
std::optional<std::size_t> local();

/// Where `local` looks, for messages.
std::string local_rank_variables();

/// Empty unless the job has several.
std::optional<std::size_t> in_job() noexcept;

/// For a file that each rank writes: "stats.txt" becomes "stats.3.txt".
std::filesystem::path own_file(std::filesystem::path path);

/// Starts each line that Sluice prints: "sluice: ", and the rank if there are several.
const char* line_prefix() noexcept;

}  // namespace sluice::rank
