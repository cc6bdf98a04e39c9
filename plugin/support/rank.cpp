#include "support/rank.h"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/text.h"

namespace sluice::rank {
namespace {

struct Launcher {
  const char* local_rank;
  const char* rank;
  const char* size;  // Of the job, or else of its part on this machine.
};

// A launcher precedes those that it may run under, since its ranks all inherit their variables.
constexpr auto kLaunchers = std::to_array<Launcher>({
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MPI_LOCALRANKID", "PMI_RANK", "PMI_SIZE"},
    {"FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {"PALS_LOCAL_RANKID", "PALS_RANKID", "PALS_LOCAL_SIZE"},
    {"SLURM_LOCALID", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
});

std::optional<std::size_t> number_in(const char* variable) {
  const char* const value = std::getenv(variable);
  const std::string_view text = value != nullptr ? value : "";
  std::size_t number = 0;
  const auto [stop, status] = std::from_chars(text.begin(), text.end(), number);
  return status == std::errc{} && stop == text.end() ? std::optional(number) : std::nullopt;
}

const Launcher* launcher() {
  for (const Launcher& each : kLaunchers) {
    if (number_in(each.local_rank)) return &each;
  }
  return nullptr;
}

}  // namespace

std::optional<std::size_t> local() {
  const Launcher* const found = launcher();
  return found != nullptr ? number_in(found->local_rank) : std::nullopt;
}

std::string local_rank_variables() {
  std::string names;
  for (const Launcher& each : kLaunchers)
    names += concat(names.empty() ? "" : ", ", each.local_rank);
  return names;
}

std::optional<std::size_t> in_job() noexcept {
  const Launcher* const found = launcher();
  if (found == nullptr) return std::nullopt;
  const std::optional<std::size_t> own = number_in(found->rank);
  return own > 0U || number_in(found->size) > 1U ? own : std::nullopt;
}

std::filesystem::path own_file(std::filesystem::path path) {
  if (const auto own = in_job())
    path.replace_extension(concat('.', *own, path.extension().string()));
  return path;
}

const char* line_prefix() noexcept {
  static const auto kPrefix = [] {
    std::array<char, 48> text{"sluice: "};
    if (const auto own = in_job())
      std::snprintf(text.data(), text.size(), "sluice: rank %zu: ", *own);
    return text;
  }();
  return kPrefix.data();
}

}  // namespace sluice::rank
