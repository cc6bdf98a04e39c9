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

// A warp for each matrix.
template <class T>
__device__ void search(const SearchDiagonal& job) {
  const Matrices& matrices = job.matrices;
  const unsigned lane = threadIdx.x % kWarp;
  for (std::size_t i = thread_index() / kWarp; i < matrices.count; i += thread_count() / kWarp) {
    const T* const a = reinterpret_cast<const T*>(address_at(matrices.addresses, i));
    unsigned first = ~0U;
    for (std::size_t k = lane; k < matrices.columns; k += kWarp) {
      const T value = a[k * (matrices.leading + 1)];
      const bool is_sought = job.sought == SearchDiagonal::For::zero ? value == 0 : isnan(value);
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
  const std::size_t side = matrices.columns;
  for (std::size_t i = thread_index(); i < matrices.count * side * side; i += thread_count()) {
    const std::size_t row = i % side;
    const std::size_t column = i / side % side;
    if (job.is_upper ? row >= column : row <= column) continue;
    T& element = reinterpret_cast<T*>(
        address_at(matrices.addresses, i / side / side))[row + column * matrices.leading];
    T& kept = reinterpret_cast<T*>(job.stash)[i];
    job.restores ? element = kept : kept = element;
  }
}

template <class T>
__device__ void carry(const CarryNan& job) {
  T* const a = reinterpret_cast<T*>(job.matrix);
  if (job.restores) {
    const std::size_t column = *job.first_column;
    if (column < job.columns) a[min(column, job.rows - 1) + column * job.leading] = NAN;
    return;
  }
  for (std::size_t i = thread_index(); i < job.rows * job.columns; i += thread_count()) {
    const std::size_t column = i / job.rows;
    if (isnan(a[i % job.rows + column * job.leading]))
      atomicMin(job.first_column, static_cast<unsigned>(column));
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
  job.is_single ? carry<float>(job) : carry<double>(job);
}

extern "C" __global__ void sluice_report_infos(const ReportInfos job) {
  for (std::size_t i = thread_index(); i < job.count; i += thread_count()) {
    const int info = job.infos != nullptr ? job.infos[i] : 0;
    if (job.record != nullptr) job.record[i] = info;
    if (std::byte* const place = address_at(job.places, i)) *reinterpret_cast<int*>(place) = info;
  }
}
