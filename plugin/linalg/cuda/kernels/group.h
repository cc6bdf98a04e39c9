// What the kernels for small problems share. A block is one warp, and each problem gets a *group*
// of its lanes, with the matrix in shared memory. All groups of a warp reach each shuffle and each
// barrier together, because one for only some lanes is slow.
#pragma once

#include "linalg/cuda/kernel_arguments.h"
#include "linalg/cuda/kernels/numbers.h"

namespace sluice::linalg::cuda {

inline constexpr unsigned kAllLanes = ~0U;

/// A matrix that is stored by columns.
template <class T, class Offset = int>
struct View {
  __device__ T& operator()(int row, int column) const { return data[row + column * leading]; }
  /// The part from that element on.
  __device__ View from(int row, int column) const { return {&(*this)(row, column), leading}; }

  T* data;
  Offset leading;
};
template <class T>
using OperandView = View<T, std::ptrdiff_t>;

class Group {
 public:
  /// `lanes` is the job's, but may be a constant.
  __device__ Group(const SmallProblems& job, unsigned lanes)
      : size(static_cast<int>(lanes)),
        lane(static_cast<int>(threadIdx.x % lanes)),
        job_(job),
        number_in_warp_(threadIdx.x / lanes),
        problem_(blockIdx.x * (kWarp / lanes) + number_in_warp_) {}

  /// A group beyond the end of the batch solves the last problem again, and stores nothing.
  __device__ bool may_store() const { return problem_ < job_.count; }

  template <class T>
  __device__ OperandView<T> operand(const Addresses& addresses, int leading = 0) const {
    std::byte* const address = addresses[min(problem_, job_.count - 1)];
    __builtin_assume(__isGlobal(address));
    return {reinterpret_cast<T*>(address), leading};
  }

  template <class T>
  __device__ T* shared() const {
    extern __shared__ __align__(16) std::byte memory[];
    return reinterpret_cast<T*>(memory) + number_in_warp_ * job_.shared_elements;
  }

  __device__ void report(int info) const {
    if (lane != 0 || !may_store()) return;
    if (info != 0 && job_.record != nullptr) job_.record[problem_] = info;
    if (std::byte* const place = job_.infos[problem_]) *reinterpret_cast<int*>(place) = info;
  }

  /// The value of that lane of the group.
  template <class T>
  __device__ T from(int source, T value) const {
    return each_part(value, [&](auto part) { return __shfl_sync(kAllLanes, part, source, size); });
  }

  /// Replaces each value by the sum over the group, which is the same on all its lanes.
  template <class... T>
  __device__ void sum(T&... values) const {
    for (int distance = size / 2; distance > 0; distance /= 2)
      ((values = values + across(distance, values)), ...);
  }

  template <class T>
  __device__ T largest(T value) const {
    for (int distance = size / 2; distance > 0; distance /= 2)
      value = max(value, across(distance, value));
    return value;
  }

  /// A bit for each lane of the group.
  __device__ unsigned own_votes(unsigned of_warp) const {
    return (of_warp >> (number_in_warp_ * size)) & (kAllLanes >> (kWarp - size));
  }

  /// Calls `visit(row, column)` for each element, on the lane that has the row.
  template <class Visit>
  __device__ void for_each(int rows, int columns, const Visit& visit) const {
    for (int row = lane; row < rows; row += size) {
#pragma unroll 4
      for (int column = 0; column < columns; ++column) visit(row, column);
    }
  }

  /// Calls `keep(row, column, element)` for the elements that `is_wanted(row, column)` selects.
  /// Several loads are under way at once.
  template <class T, class Select, class Keep>
  __device__ void load(OperandView<T> matrix, int rows, int columns, const Select& is_wanted,
                       const Keep& keep) const {
    constexpr int kAtOnce = 8;
    for (int row = lane; row < rows; row += size) {
      for (int first = 0; first < columns; first += kAtOnce) {
        const auto is_loaded = [&](int column) {
          return column < columns && is_wanted(row, column);
        };
        T elements[kAtOnce];
#pragma unroll
        for (int k = 0; k < kAtOnce; ++k)
          elements[k] = is_loaded(first + k) ? matrix(row, first + k) : T(0);
#pragma unroll
        for (int k = 0; k < kAtOnce; ++k) {
          if (is_loaded(first + k)) keep(row, first + k, elements[k]);
        }
      }
    }
  }

  const int size;
  const int lane;

 private:
  template <class T, class Change>
  static __device__ T each_part(T value, const Change& change) {
    if constexpr (kIsReal<T>) {
      return change(value);
    } else {
      return {change(value.real), change(value.imaginary)};
    }
  }

  template <class T>
  static __device__ T across(int distance, T value) {
    return each_part(value, [&](auto part) { return __shfl_xor_sync(kAllLanes, part, distance); });
  }

  const SmallProblems& job_;
  const unsigned number_in_warp_;
  const unsigned problem_;
};

__device__ inline bool is_in_triangle(const SmallProblems& job, int row, int column) {
  return job.is_upper ? row <= column : row >= column;
}

/// Fills both triangles of `whole` from the one that the job names.
template <class T>
__device__ void load_hermitian(const SmallProblems& job, const Group& group, View<T> whole) {
  group.load(
      group.operand<T>(job.a, job.lda), job.rows, job.rows,
      [&](int row, int column) { return is_in_triangle(job, row, column); },
      [&](int row, int column, T element) {
        whole(column, row) = conjugate(element);
        whole(row, column) = row == column ? T(real(element)) : element;
      });
  __syncwarp();
}

enum class Triangle { lower, upper };

/// Solves a triangular system of which each lane below `order` has one row: its right side, the
/// inverse of its diagonal element, and `element(column)`. Returns the lane's unknown.
template <Triangle Shape, class T, class Inverse, class Element>
__device__ T substitute(const Group& group, int order, T value, Inverse inverse,
                        const Element& element) {
  for (int step = 0; step < order; ++step) {
    const int k = Shape == Triangle::lower ? step : order - 1 - step;
    const T unknown = group.from(k, value * inverse);
    const bool is_to_come =
        Shape == Triangle::lower ? group.lane > k && group.lane < order : group.lane < k;
    if (is_to_come) value = subtract_product(value, element(k), unknown);
  }
  return value * inverse;
}

}  // namespace sluice::linalg::cuda
