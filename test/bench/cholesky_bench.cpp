// The tiled Cholesky factorisation as a graph of depend clauses, in plain OpenMP with interop.
// cholesky_limit.cu orders the same calls with events.
#include "by_openmp.h"
#include "cholesky.h"

namespace {

using namespace bench::cholesky;  // NOLINT(google-build-using-namespace)

using Objects = std::array<omp_interop_t, kLanes>;

double factor(double* matrix, const Objects& objects, const std::vector<Lane>& lanes) {
#pragma omp target teams distribute parallel for is_device_ptr(matrix)
  for (long i = 0; i < kLength; ++i) matrix[i] = element(i);

  const std::vector<Task> list = tasks();
  const double t = bench::seconds([&] {
    [[maybe_unused]] char tiles[kTiles * kTiles];
    for (const Task& task : list) {
      const auto lane = static_cast<std::size_t>(task.lane());
      omp_interop_t object = objects[lane];
      // The first makes the call follow the task's predecessors; the second makes it their
      // successor.
#pragma omp interop use(object) nowait depend(in : tiles[task.left], tiles[task.right]) \
    depend(inout : tiles[task.written])
      lanes[lane].enqueue(task, matrix);
#pragma omp interop use(object) nowait depend(in : tiles[task.left], tiles[task.right]) \
    depend(inout : tiles[task.written])
    }
#pragma omp taskwait
  });

  long wrong = 0;
#pragma omp target teams distribute parallel for is_device_ptr(matrix) reduction(+ : wrong)
  for (long i = 0; i < kLength; ++i) wrong += !is_factored(i, matrix[i]);
  bench::require(wrong == 0, "cholesky");
  return t * 1e3;
}

}  // namespace

int main(int argc, char** argv) {
  bench::require_device();
  const int device = omp_get_default_device();
  auto* const matrix = static_cast<double*>(omp_target_alloc(kLength * sizeof(double), device));
  bench::require(matrix != nullptr, "out of memory");
  Objects objects{};
  std::vector<Lane> lanes;
  for (omp_interop_t& place : objects) {
    omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
    int code = 0;
    lanes.emplace_back(
        static_cast<cudaStream_t>(omp_get_interop_ptr(object, omp_ipr_targetsync, &code)));
    place = object;
  }
  bench::run(argc, argv, {{"cholesky", "ms", [&] { return factor(matrix, objects, lanes); }}});
}
