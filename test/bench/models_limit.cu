// The work of models_bench.cpp, written by hand. Usage: models_limit [CASE...].
#include <cub/block/block_reduce.cuh>

#include "by_hand.h"
#include "models.h"

namespace {

using bench::check;

constexpr int kThreads = 256;

template <class Body>
__global__ void each(int count, Body body) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) body(i);
}

template <class Body>
void for_each(int count, const Body& body) {
  each<<<(count + kThreads - 1) / kThreads, kThreads>>>(count, body);
}

struct Sum {
  __device__ double operator()(double a, double b) const { return a + b; }
  __device__ static void into(double* total, double part) { atomicAdd(total, part); }
};

// Of numbers that are not negative, which are in the same order as their bits.
struct Highest {
  __device__ double operator()(double a, double b) const { return fmax(a, b); }
  __device__ static void into(double* total, double part) {
    atomicMax(reinterpret_cast<long long*>(total), __double_as_longlong(part));
  }
};

template <class Operator, class Body>
__global__ void reduce_into(double* total, Body body) {
  using Reduce = cub::BlockReduce<double, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const double part = Reduce(storage).Reduce(body(blockIdx.x * kThreads + threadIdx.x), Operator());
  if (threadIdx.x == 0) Operator::into(total, part);
}

/// `count` is a multiple of kThreads.
template <class Operator, class Body>
double reduce(int count, const Body& body) {
  static double* const on_device = bench::device_array<double>(1);
  check(cudaMemsetAsync(on_device, 0, sizeof(double)));
  reduce_into<Operator><<<count / kThreads, kThreads>>>(on_device, body);
  double total = 0;
  check(cudaMemcpy(&total, on_device, sizeof total, cudaMemcpyDefault));
  return total;
}

template <class T>
double on_device(std::vector<T> state, void (*check_state)(const std::vector<T>&),
                 void (*work)(T*)) {
  T* const all = bench::device_array<T>(state.size());
  check(cudaMemcpy(all, state.data(), state.size() * sizeof(T), cudaMemcpyDefault));
  check(cudaDeviceSynchronize());
  const double time = bench::device_seconds([&] { work(all); });
  check(cudaMemcpy(state.data(), all, state.size() * sizeof(T), cudaMemcpyDefault));
  check(cudaFree(all));
  check_state(state);
  return time * 1e3;
}

void run_hydro(double* state) {
  const hydro::Fields f = hydro::fields_in(state);
  double dt = 0;
  for (int step = 0; step < hydro::kSteps; ++step) {
    if (step % hydro::kStepsPerSearch == 0) {
      dt = hydro::time_step(
          reduce<Highest>(hydro::kCells, [=] __device__(int i) { return hydro::speed(f, i); }));
    }
    for_each(hydro::kCells, [=] __device__(int i) { hydro::accelerate(f, i, dt); });
    for_each(hydro::kSide, [=] __device__(int y) { hydro::close_left_wall(f, y); });
    for_each(hydro::kSide, [=] __device__(int x) { hydro::close_lower_wall(f, x); });
    for_each(hydro::kCells, [=] __device__(int i) { hydro::compress(f, i, dt); });
  }
}

void run_gradients(double* x) {
  using gradients::kCells;
  double *r = x + kCells, *p = r + kCells, *q = p + kCells;
  double rr = kCells;
  for (int step = 0; step < gradients::kSteps; ++step) {
    const double alpha = rr / reduce<Sum>(kCells, [=] __device__(int i) {
                           return p[i] * (q[i] = gradients::product(p, i));
                         });
    const double next_rr = reduce<Sum>(kCells, [=] __device__(int i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      return r[i] * r[i];
    });
    const double beta = next_rr / rr;
    rr = next_rr;
    for_each(kCells, [=] __device__(int i) { p[i] = r[i] + (beta * p[i]); });
  }
}

void run_wavefront(int* table) {
  for (int diagonal = 0; diagonal <= wavefront::kLastDiagonal; ++diagonal) {
    const int first = wavefront::first_row(diagonal);
    for_each(wavefront::rows(diagonal),
             [=] __device__(int k) { wavefront::fill(table, diagonal, first + k); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  bench::run(
      argc, argv,
      {{"hydro", "ms", [] { return on_device(hydro::initial_state(), hydro::check, run_hydro); }},
       {"gradients", "ms",
        [] { return on_device(gradients::initial_state(), gradients::check, run_gradients); }},
       {"wavefront", "ms",
        [] { return on_device(wavefront::initial_state(), wavefront::check, run_wavefront); }}});
}
