#include "linalg/cuda/kernels.h"

#include <algorithm>

#include "backend/cuda/own_kernels.h"

// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" const unsigned long long sluice_linalg_kernels[];
extern "C" const unsigned char sluice_linalg_old_kernels[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace sluice::linalg::cuda {
namespace {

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

Kernels::Kernels() {
  const std::vector<backend::Function> loaded = backend::cuda::load_own_kernels(
      {sluice_linalg_kernels, sluice_linalg_old_kernels},
      {"sluice_list_addresses", "sluice_search_diagonal", "sluice_move_elements",
       "sluice_carry_nan", "sluice_apply_reflectors", "sluice_set_identity",
       "sluice_report_infos"});
  list_addresses_ = loaded[0];
  search_diagonal_ = loaded[1];
  move_elements_ = loaded[2];
  carry_nan_ = loaded[3];
  apply_reflectors_ = loaded[4];
  set_identity_ = loaded[5];
  report_infos_ = loaded[6];
}

void Kernels::launch(backend::Executor& queue, const ListAddresses& job) const {
  launch_for(job.count, queue, list_addresses_, job);
}

void Kernels::launch(backend::Executor& queue, const SearchDiagonal& job) const {
  launch_for(job.matrices.count * kWarp, queue, search_diagonal_, job);
}

void Kernels::launch(backend::Executor& queue, const MoveElements& job) const {
  launch_for(elements_of(job.matrices), queue, move_elements_, job);
}

void Kernels::launch(backend::Executor& queue, const CarryNan& job) const {
  launch_for(job.restores ? job.matrices.count : elements_of(job.matrices), queue, carry_nan_, job);
}

void Kernels::launch(backend::Executor& queue, const ApplyReflectors& job) const {
  launch_for(job.matrices.count * job.matrices.columns * kWarp, queue, apply_reflectors_, job);
}

void Kernels::launch(backend::Executor& queue, const SetIdentity& job) const {
  launch_for(elements_of(job.matrices), queue, set_identity_, job);
}

void Kernels::launch(backend::Executor& queue, const ReportInfos& job) const {
  launch_for(job.count, queue, report_infos_, job);
}

}  // namespace sluice::linalg::cuda
