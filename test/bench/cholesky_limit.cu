// The tiled Cholesky factorisation of cholesky_bench.cpp, ordered by hand with streams and events.
#include "by_hand.h"
#include "cholesky.h"

namespace {

using namespace bench;
using namespace bench::cholesky;

constexpr int kThreads = 256;

__global__ void assemble(double* matrix) {
  const long i = blockIdx.x * long{kThreads} + threadIdx.x;
  matrix[i] = element(i);
}

__global__ void verify(const double* matrix, int* wrong) {
  const long i = blockIdx.x * long{kThreads} + threadIdx.x;
  if (!is_factored(i, matrix[i])) *wrong = 1;
}

}  // namespace

int main(int argc, char** argv) {
  double* const matrix = device_array<double>(kLength);
  int* wrong = nullptr;
  check(cudaMallocHost(&wrong, sizeof *wrong));
  *wrong = 0;
  std::vector<cudaStream_t> streams(kLanes);
  std::generate(streams.begin(), streams.end(), new_stream);
  const std::vector<Lane> lanes(streams.begin(), streams.end());
  std::vector<cudaEvent_t> is_final(kTiles * kTiles);
  std::generate(is_final.begin(), is_final.end(), new_event);
  const std::vector<Task> list = tasks();

  // All writes of a tile are on one stream, and others read it only after the last.
  const auto enqueue_all = [&] {
    for (const Task& task : list) {
      const cudaStream_t stream = streams[task.lane()];
      for (const int read : {task.left, task.right}) {
        if (read != task.written) cudaStreamWaitEvent(stream, is_final[read]);
      }
      lanes[task.lane()].enqueue(task, matrix);
      if (task.routine == Task::Routine::potrf || task.routine == Task::Routine::trsm) {
        cudaEventRecord(is_final[task.written], stream);
      }
    }
  };
  const auto factor = [&] {
    device_seconds([&] { assemble<<<kLength / kThreads, kThreads>>>(matrix); });
    const double t = device_seconds(enqueue_all);
    device_seconds([&] { verify<<<kLength / kThreads, kThreads>>>(matrix, wrong); });
    require(*wrong == 0, "cholesky");
    return t * 1e3;
  };
  run(argc, argv, {{"cholesky", "ms", factor}});
}
