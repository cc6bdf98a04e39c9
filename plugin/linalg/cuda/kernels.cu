// The small steps that make cuBLAS and cuSOLVER behave like LAPACK with no help from the host.
// kernel_arguments.h says what each does. All work with any number of teams.
#include "kernel_arguments.h"

using namespace sluice::linalg::cuda;

namespace {

__device__ std::size_t thread_index() { return blockIdx.x * std::size_t{blockDim.x} + threadIdx.x; }

__device__ std::size_t thread_count() { return gridDim.x * std::size_t{blockDim.x}; }

__device__ std::byte* address_at(const Addresses& addresses, std::size_t index) {
  return addresses.list != nullptr ? addresses.list[index]
                                   : addresses.first + index * addresses.stride;
}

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
  return reinterpret_cast<T*>(address_at(matrices.addresses, place.matrix)) +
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
__device__ void move(const MoveTriangle& job) {
  const Matrices& matrices = job.matrices;
  for (std::size_t i = thread_index(); i < element_count(matrices); i += thread_count()) {
    const Place place = place_of(matrices, i);
    if (job.is_upper ? place.row >= place.column : place.row <= place.column) continue;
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
      job.lists[operand * job.count + i] = address_at(job.operands[operand], i);
    }
  }
}

extern "C" __global__ void sluice_search_diagonal(const SearchDiagonal job) {
  job.matrices.is_single ? search<float>(job) : search<double>(job);
}

extern "C" __global__ void sluice_move_triangle(const MoveTriangle job) {
  job.matrices.is_single ? move<float>(job) : move<double>(job);
}

extern "C" __global__ void sluice_carry_nan(const CarryNan job) {
  job.matrices.is_single ? carry<float>(job) : carry<double>(job);
}

extern "C" __global__ void sluice_move_pivots(const MovePivots job) {
  for (std::size_t i = thread_index(); i < job.count * job.length; i += thread_count()) {
    int& pivot = reinterpret_cast<int*>(address_at(job.addresses, i / job.length))[i % job.length];
    job.restores ? pivot = job.stash[i] : job.stash[i] = pivot;
  }
}

extern "C" __global__ void sluice_set_identity(const SetIdentity job) {
  job.matrices.is_single ? set_identity<float>(job.matrices) : set_identity<double>(job.matrices);
}

extern "C" __global__ void sluice_report_infos(const ReportInfos job) {
  for (std::size_t i = thread_index(); i < job.count; i += thread_count()) {
    const int info = job.infos != nullptr ? job.infos[i] : 0;
    if (job.record != nullptr) job.record[i] = info;
    if (std::byte* const place = address_at(job.places, i)) *reinterpret_cast<int*>(place) = info;
  }
}
