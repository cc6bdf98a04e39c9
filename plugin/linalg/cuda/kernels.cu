// The small steps that make cuBLAS and cuSOLVER behave like LAPACK, or take a batch, with no help
// from the host. kernel_arguments.h says what each does, and they work with any number of teams.
// The kernels for small problems are in kernels/, and get their names at the end of this file.
#include "linalg/cuda/kernel_arguments.h"
#include "linalg/cuda/kernels/cholesky.h"
#include "linalg/cuda/kernels/eigen.h"
#include "linalg/cuda/kernels/lu.h"
#include "linalg/cuda/kernels/qr.h"

using namespace sluice::linalg::cuda;

namespace {

__device__ std::size_t thread_index() { return blockIdx.x * std::size_t{blockDim.x} + threadIdx.x; }

__device__ std::size_t thread_count() { return gridDim.x * std::size_t{blockDim.x}; }

/// One element of a batch.
struct Place {
  std::size_t matrix;
  std::size_t row;
  std::size_t column;
};

__device__ std::size_t element_count(const Matrices& matrices) {
  return matrices.count * matrices.rows * matrices.columns;
}

__device__ Place place_of(const Matrices& matrices, std::size_t index) {
  const std::size_t column = index / matrices.rows;
  return {column / matrices.columns, index % matrices.rows, column % matrices.columns};
}

/// The element's real part, which any imaginary part follows.
template <class T>
__device__ T* parts_at(const Matrices& matrices, Place place) {
  return reinterpret_cast<T*>(matrices.addresses[place.matrix]) +
         (place.row + place.column * matrices.leading) * matrices.parts;
}

// A warp for each matrix.
template <class T>
__device__ void search(const SearchDiagonal& job) {
  const Matrices& matrices = job.matrices;
  const unsigned lane = threadIdx.x % kWarp;
  for (std::size_t i = thread_index() / kWarp; i < matrices.count; i += thread_count() / kWarp) {
    unsigned first = ~0U;
    for (std::size_t k = lane; k < matrices.columns; k += kWarp) {
      const T* const parts = parts_at<T>(matrices, {i, k, k});
      const bool is_sought = job.sought == SearchDiagonal::For::zero
                                 ? parts[0] == 0 && parts[matrices.parts - 1] == 0
                                 : isnan(parts[0]);
      first = min(first, is_sought ? static_cast<unsigned>(k) : ~0U);
    }
    for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
      first = min(first, __shfl_down_sync(~0U, first, distance));
    }
    if (lane == 0 && first != ~0U && job.infos[i] == 0) job.infos[i] = static_cast<int>(first) + 1;
  }
}

template <class T>
__device__ void move(const MoveElements& job) {
  const Matrices& matrices = job.matrices;
  for (std::size_t i = thread_index(); i < element_count(matrices); i += thread_count()) {
    const Place place = place_of(matrices, i);
    if (job.part == MoveElements::Part::above_diagonal && place.row >= place.column) continue;
    if (job.part == MoveElements::Part::below_diagonal && place.row <= place.column) continue;
    T* const parts = parts_at<T>(matrices, place);
    T* const kept = reinterpret_cast<T*>(job.stash) + i * matrices.parts;
    for (std::size_t k = 0; k < matrices.parts; ++k) {
      job.restores ? parts[k] = kept[k] : kept[k] = parts[k];
    }
  }
}

template <class T>
__device__ void carry(const CarryNan& job) {
  const Matrices& matrices = job.matrices;
  if (job.restores) {
    for (std::size_t i = thread_index(); i < matrices.count; i += thread_count()) {
      const std::size_t column = job.first_columns[i];
      if (column < matrices.columns)
        *parts_at<T>(matrices, {i, min(column, matrices.rows - 1), column}) = NAN;
    }
    return;
  }
  for (std::size_t i = thread_index(); i < element_count(matrices); i += thread_count()) {
    const Place place = place_of(matrices, i);
    const T* const parts = parts_at<T>(matrices, place);
    if (isnan(parts[0]) || isnan(parts[matrices.parts - 1]))
      atomicMin(&job.first_columns[place.matrix], static_cast<unsigned>(place.column));
  }
}

/// A real element has an imaginary part of zero.
template <class T>
__device__ Complex<T> load(const T* parts, std::size_t part_count) {
  return {parts[0], part_count == 2 ? parts[1] : 0};
}

template <class T>
__device__ T sum_over_warp(T value) {
  for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(~0U, value, distance);
  }
  return value;
}

// A warp for each column c, which becomes c - tau v (v^H c) for each reflector v. A row stays with
// one lane throughout, so no lane reads what another has written.
template <class T>
__device__ void reflect(const ApplyReflectors& job) {
  const Matrices& matrices = job.matrices;
  const std::size_t parts = matrices.parts;
  const std::size_t steps = job.reflectors.columns;
  const unsigned lane = threadIdx.x % kWarp;
  for (std::size_t i = thread_index() / kWarp; i < matrices.count * matrices.columns;
       i += thread_count() / kWarp) {
    const std::size_t matrix = i / matrices.columns;
    T* const c = parts_at<T>(matrices, {matrix, 0, i % matrices.columns});
    const T* const first_reflector = parts_at<T>(job.reflectors, {matrix, 0, 0});
    const T* const factors = reinterpret_cast<const T*>(job.factors[matrix]);
    for (std::size_t step = 0; step < steps; ++step) {
      const std::size_t k = job.is_adjoint ? step : steps - 1 - step;
      const T* const reflector = first_reflector + k * job.reflectors.leading * parts;
      const auto v = [&](std::size_t row) {
        return row == k ? Complex<T>{1, 0} : load(reflector + row * parts, parts);
      };
      const std::size_t first_row = k + (lane + kWarp - k % kWarp) % kWarp;
      Complex<T> sum{0, 0};
      for (std::size_t row = first_row; row < matrices.rows; row += kWarp) {
        sum = add_product(sum, conjugate(v(row)), load(c + row * parts, parts));
      }
      sum = {sum_over_warp(sum.real), parts == 2 ? sum_over_warp(sum.imaginary) : 0};
      const Complex<T> tau = load(factors + k * parts, parts);
      const Complex<T> scale = (job.is_adjoint ? conjugate(tau) : tau) * sum;
      for (std::size_t row = first_row; row < matrices.rows; row += kWarp) {
        const Complex<T> change = v(row) * scale;
        c[row * parts] -= change.real;
        if (parts == 2) c[row * parts + 1] -= change.imaginary;
      }
    }
  }
}

template <class T>
__device__ void set_identity(const Matrices& matrices) {
  for (std::size_t i = thread_index(); i < element_count(matrices); i += thread_count()) {
    const Place place = place_of(matrices, i);
    T* const parts = parts_at<T>(matrices, place);
    parts[matrices.parts - 1] = 0;
    parts[0] = place.row == place.column ? 1 : 0;
  }
}

}  // namespace

extern "C" __global__ void sluice_list_addresses(const ListAddresses job) {
  for (std::size_t i = thread_index(); i < job.count; i += thread_count()) {
    for (std::size_t operand = 0; operand < job.operand_count; ++operand) {
      job.lists[operand * job.count + i] = job.operands[operand][i];
    }
  }
}

extern "C" __global__ void sluice_search_diagonal(const SearchDiagonal job) {
  job.matrices.is_single ? search<float>(job) : search<double>(job);
}

extern "C" __global__ void sluice_move_elements(const MoveElements job) {
  job.matrices.is_single ? move<unsigned>(job) : move<unsigned long long>(job);
}

extern "C" __global__ void sluice_carry_nan(const CarryNan job) {
  job.matrices.is_single ? carry<float>(job) : carry<double>(job);
}

extern "C" __global__ void sluice_apply_reflectors(const ApplyReflectors job) {
  job.matrices.is_single ? reflect<float>(job) : reflect<double>(job);
}

extern "C" __global__ void sluice_set_identity(const SetIdentity job) {
  job.matrices.is_single ? set_identity<float>(job.matrices) : set_identity<double>(job.matrices);
}

extern "C" __global__ void sluice_report_infos(const ReportInfos job) {
  for (std::size_t i = thread_index(); i < job.count; i += thread_count()) {
    const int info = job.infos != nullptr ? job.infos[i] : 0;
    if (job.record != nullptr) job.record[i] = info;
    if (std::byte* const place = job.places[i]) *reinterpret_cast<int*>(place) = info;
  }
}

#define SLUICE_KERNEL(name, Element, function)                                        \
  extern "C" __global__ void __launch_bounds__(kWarp) name(const SmallProblems job) { \
    using T = Element;                                                                \
    function(job);                                                                    \
  }
#define SLUICE_PRECISIONS(name, function)                    \
  SLUICE_KERNEL(sluice_##name##_s, float, function)          \
  SLUICE_KERNEL(sluice_##name##_d, double, function)         \
  SLUICE_KERNEL(sluice_##name##_c, Complex<float>, function) \
  SLUICE_KERNEL(sluice_##name##_z, Complex<double>, function)
SLUICE_SMALL_KERNELS(SLUICE_PRECISIONS)
