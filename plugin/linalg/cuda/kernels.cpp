#include "linalg/cuda/kernels.h"

#include <algorithm>

#include "backend/cuda/driver.h"
#include "support/error.h"

// The build makes these of kernels.cu: a fat binary, and PTX that any driver can compile.
// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" const unsigned long long sluice_linalg_kernels[];
extern "C" const unsigned char sluice_linalg_old_kernels[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace sluice::linalg::cuda {
namespace {

using backend::cuda::check;
using backend::cuda::driver;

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

}  // namespace

// A toolkit has no code for the oldest GPUs, and its code needs a driver of its own release.
Kernels::Kernels() {
  try {
    load(sluice_linalg_kernels);
  } catch (const Error&) {
    load(sluice_linalg_old_kernels);
  }
}

void Kernels::load(const void* image) {
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image), "loading Sluice's own kernels");
  const auto find = [&](const char* name) {
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, module, name), "cuModuleGetFunction");
    return backend::Function{.handle = function, .label = name};
  };
  list_addresses_ = find("sluice_list_addresses");
  search_diagonal_ = find("sluice_search_diagonal");
  move_triangle_ = find("sluice_move_triangle");
  carry_nan_ = find("sluice_carry_nan");
  report_infos_ = find("sluice_report_infos");
}

void Kernels::launch(backend::Executor& queue, const ListAddresses& job) const {
  launch_for(job.count, queue, list_addresses_, job);
}

void Kernels::launch(backend::Executor& queue, const SearchDiagonal& job) const {
  launch_for(job.matrices.count * kWarp, queue, search_diagonal_, job);
}

void Kernels::launch(backend::Executor& queue, const MoveTriangle& job) const {
  launch_for(job.matrices.count * job.matrices.columns * job.matrices.columns, queue,
             move_triangle_, job);
}

void Kernels::launch(backend::Executor& queue, const CarryNan& job) const {
  launch_for(job.restores ? 1 : job.rows * job.columns, queue, carry_nan_, job);
}

void Kernels::launch(backend::Executor& queue, const ReportInfos& job) const {
  launch_for(job.count, queue, report_infos_, job);
}

}  // namespace sluice::linalg::cuda
