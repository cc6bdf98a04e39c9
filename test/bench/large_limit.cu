// The work of large_bench.cpp, written by hand. Usage: large_limit [CASE...].
#include <cub/device/device_reduce.cuh>

#include "by_hand.h"
#include "large.h"

namespace {

using namespace bench;

constexpr int kThreads = 256;

__device__ long index() { return blockIdx.x * long{kThreads} + threadIdx.x; }

__global__ void fill(double* array, double value) { array[index()] = value; }
__global__ void increment(double* array) { array[index()] += 1; }
__global__ void triad(double* a, const double* b, const double* c) {
  a[index()] = b[index()] + 3 * c[index()];
}
__global__ void stencil_2d(double* to, const double* from) {
  const long i = index(), x = i % kSide, y = i / kSide;
  if (x == 0 || y == 0 || x == kSide - 1 || y == kSide - 1) return;
  to[i] = from[i - kSide] + from[i - 1] + from[i] + from[i + 1] + from[i + kSide];
}

template <class Work>
double milliseconds_each(int repeats, const Work& work) {
  check(cudaDeviceSynchronize());
  double t = 0;
  for (int k = 0; k < repeats; ++k) t += device_seconds(work);
  return t / repeats * 1e3;
}

double sum_of(const double* array) {
  static std::size_t bytes = 1 << 20;
  static char* const workspace = device_array<char>(bytes);
  static double* const on_device = device_array<double>(1);
  check(cub::DeviceReduce::Sum(workspace, bytes, array, on_device, kLength));
  double sum = 0;
  check(cudaMemcpy(&sum, on_device, sizeof sum, cudaMemcpyDefault));
  return sum;
}

double map(std::vector<double>& data, double* on_device, long length, int repeats) {
  std::fill_n(data.begin(), length, 0.0);
  const double time = milliseconds_each(repeats, [&] {
    check(cudaMemcpy(on_device, data.data(), length * sizeof(double), cudaMemcpyDefault));
    increment<<<length / kThreads, kThreads>>>(on_device);
    check(cudaMemcpy(data.data(), on_device, length * sizeof(double), cudaMemcpyDefault));
  });
  require(all_equal(data, length, repeats), "map");
  return time;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int kBlocks = kLength / kThreads;
  std::vector<double> data(kLength);
  double *a = device_array<double>(3 * kLength), *b = a + kLength, *c = b + kLength;
  fill<<<kBlocks, kThreads>>>(b, 1);
  fill<<<kBlocks, kThreads>>>(c, 2);
  const auto into_a = [&](double expected_sum, const auto& kernel) {
    fill<<<kBlocks, kThreads>>>(a, 0);
    const double time = milliseconds_each(kRepeats, kernel);
    require(sum_of(a) == expected_sum, "sum");
    return time;
  };
  run(argc, argv,
      {{"triad", "ms",
        [&] { return into_a(7.0 * kLength, [&] { triad<<<kBlocks, kThreads>>>(a, b, c); }); }},
       {"reduction", "ms",
        [&] {
          return milliseconds_each(kRepeats, [&] { require(sum_of(c) == 2.0 * kLength, "sum"); });
        }},
       {"stencil_2d", "ms",
        [&] {
          return into_a(5.0 * (kSide - 2) * (kSide - 2),
                        [&] { stencil_2d<<<kBlocks, kThreads>>>(a, b); });
        }},
       {"medium_map", "ms", [&] { return map(data, a, kMediumLength, kRepeats); }},
       {"large_map", "ms", [&] { return map(data, a, kLength, 1); }}});
}
