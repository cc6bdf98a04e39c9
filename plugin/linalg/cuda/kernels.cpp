#include "linalg/cuda/kernels.h"

#include <algorithm>
#include <array>

#include "backend/cuda/own_kernels.h"

// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" const unsigned long long sluice_linalg_kernels[];
extern "C" const unsigned char sluice_linalg_old_kernels[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace sluice::linalg::cuda {
namespace {

/// The places in kNames. The kernels for small problems follow, each in the order of Precision.
enum : std::uint8_t {
  list_addresses,
  search_diagonal,
  move_elements,
  carry_nan,
  apply_reflectors,
  set_identity,
  report_infos,
  first_small_kernel
};

#define SLUICE_NAMES(name, function) \
  "sluice_" #name "_s", "sluice_" #name "_d", "sluice_" #name "_c", "sluice_" #name "_z",
constexpr std::array kNames{"sluice_list_addresses",   "sluice_search_diagonal",
                            "sluice_move_elements",    "sluice_carry_nan",
                            "sluice_apply_reflectors", "sluice_set_identity",
                            "sluice_report_infos",     SLUICE_SMALL_KERNELS(SLUICE_NAMES)};
#undef SLUICE_NAMES

template <class Job>
void launch_for(std::size_t threads, backend::Executor& queue, const backend::Function& function,
                const Job& job) {
  constexpr std::size_t kMostTeams = 4096;
  const auto teams = static_cast<std::uint32_t>(
      std::min((threads + kKernelThreads - 1) / kKernelThreads, kMostTeams));
  queue.submit(backend::Launch{function,
                               {.teams = {teams, 1, 1}, .threads = {kKernelThreads, 1, 1}},
                               std::as_bytes(std::span(&job, 1))});
}

std::size_t elements_of(const Matrices& matrices) {
  return matrices.count * matrices.rows * matrices.columns;
}

}  // namespace

Kernels::Kernels()
    : functions_(backend::cuda::load_own_kernels({sluice_linalg_kernels, sluice_linalg_old_kernels},
                                                 kNames)) {}

void Kernels::launch(backend::Executor& queue, const ListAddresses& job) const {
  launch_for(job.count, queue, functions_[list_addresses], job);
}

void Kernels::launch(backend::Executor& queue, const SearchDiagonal& job) const {
  launch_for(job.matrices.count * kWarp, queue, functions_[search_diagonal], job);
}

void Kernels::launch(backend::Executor& queue, const MoveElements& job) const {
  launch_for(elements_of(job.matrices), queue, functions_[move_elements], job);
}

void Kernels::launch(backend::Executor& queue, const CarryNan& job) const {
  launch_for(job.restores ? job.matrices.count : elements_of(job.matrices), queue,
             functions_[carry_nan], job);
}

void Kernels::launch(backend::Executor& queue, const ApplyReflectors& job) const {
  launch_for(job.matrices.count * job.matrices.columns * kWarp, queue, functions_[apply_reflectors],
             job);
}

void Kernels::launch(backend::Executor& queue, const SetIdentity& job) const {
  launch_for(elements_of(job.matrices), queue, functions_[set_identity], job);
}

void Kernels::launch(backend::Executor& queue, const ReportInfos& job) const {
  launch_for(job.count, queue, functions_[report_infos], job);
}

void Kernels::launch(backend::Executor& queue, SmallKernel kernel, Precision precision,
                     const SmallProblems& job) const {
  constexpr std::size_t kPrecisions = 4;
  const std::size_t index = first_small_kernel + (static_cast<std::size_t>(kernel) * kPrecisions) +
                            static_cast<std::size_t>(precision);
  const backend::Geometry geometry{
      .teams = {(job.count + job.groups() - 1) / job.groups(), 1, 1},
      .threads = {kWarp, 1, 1},
      .shared_bytes = static_cast<std::uint32_t>(job.shared_bytes(element_bytes(precision)))};
  queue.submit(backend::Launch{functions_[index], geometry, std::as_bytes(std::span(&job, 1))});
}

}  // namespace sluice::linalg::cuda
