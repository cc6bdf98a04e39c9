// A tiled Cholesky factorisation, as a list of cuBLAS and cuSOLVER calls with the tiles that each
// reads and writes, and the stream that it goes on. What orders them is left to the caller.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include "bench.h"

namespace bench::cholesky {

constexpr int kTiles = 16;  // In each row and column.
constexpr int kTileSide = 1024;
constexpr int kLanes = 8;
constexpr long kTileLength = long{kTileSide} * kTileSide;
constexpr long kLength = kTileLength * kTiles * kTiles;

constexpr int tile(int row, int column) { return column * kTiles + row; }

// Tiles lie one after the other, each by columns.
#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
ANYWHERE constexpr long row_of(long i) {
  return i / kTileLength % kTiles * kTileSide + i % kTileSide;
}
ANYWHERE constexpr long column_of(long i) {
  return i / kTileLength / kTiles * kTileSide + i % kTileLength / kTileSide;
}

/// The matrix is L times its transpose, where L has the weight of its row on and below the
/// diagonal. The weights vary because a GPU is quicker on uniform data.
ANYWHERE constexpr double weight(long index) {
  return 1 + static_cast<double>(index * 37 % 101) / 101;
}
ANYWHERE constexpr double element(long i) {
  const long row = row_of(i), column = column_of(i);
  return weight(row) * weight(column) * static_cast<double>((row < column ? row : column) + 1);
}
ANYWHERE constexpr bool is_factored(long i, double value) {
  const double error = value - weight(row_of(i));
  return row_of(i) < column_of(i) || (-1e-5 < error && error < 1e-5);
}

struct Task {
  enum class Routine { potrf, trsm, syrk, gemm };

  Routine routine;
  int written;
  int left;  // The tiles that it reads; `written` again where it has fewer.
  int right;

  [[nodiscard]] int lane() const { return (written / kTiles + written % kTiles * 3) % kLanes; }
};

inline std::vector<Task> tasks() {
  using Routine = Task::Routine;
  std::vector<Task> list;
  for (int k = 0; k < kTiles; ++k) {
    list.push_back({Routine::potrf, tile(k, k), tile(k, k), tile(k, k)});
    for (int row = k + 1; row < kTiles; ++row) {
      list.push_back({Routine::trsm, tile(row, k), tile(k, k), tile(row, k)});
    }
    for (int column = k + 1; column < kTiles; ++column) {
      list.push_back({Routine::syrk, tile(column, column), tile(column, k), tile(column, column)});
      for (int row = column + 1; row < kTiles; ++row) {
        list.push_back({Routine::gemm, tile(row, column), tile(row, k), tile(column, k)});
      }
    }
  }
  return list;
}

/// The libraries' handles on one stream.
class Lane {
 public:
  explicit Lane(cudaStream_t stream) {
    succeed(cublasCreate(&blas_) || cublasSetStream(blas_, stream) || cusolverDnCreate(&solver_) ||
            cusolverDnSetStream(solver_, stream) ||
            cusolverDnDpotrf_bufferSize(solver_, kLower, kTileSide, nullptr, kTileSide, &length_) ||
            cudaMalloc(&workspace_, sizeof(double) * static_cast<std::size_t>(length_)) ||
            cudaMalloc(&info_, sizeof(int)));
  }

  void enqueue(const Task& task, double* matrix) const {
    constexpr int n = kTileSide;
    const double one = 1, minus_one = -1;
    double* const c = matrix + task.written * kTileLength;
    const double *a = matrix + task.left * kTileLength, *b = matrix + task.right * kTileLength;
    switch (task.routine) {
      case Task::Routine::potrf:
        succeed(cusolverDnDpotrf(solver_, kLower, n, c, n, workspace_, length_, info_));
        break;
      case Task::Routine::trsm:
        succeed(cublasDtrsm(blas_, CUBLAS_SIDE_RIGHT, kLower, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, n,
                            n, &one, a, n, c, n));
        break;
      case Task::Routine::syrk:
        succeed(cublasDsyrk(blas_, kLower, CUBLAS_OP_N, n, n, &minus_one, a, n, &one, c, n));
        break;
      case Task::Routine::gemm:
        succeed(cublasDgemm(blas_, CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, &minus_one, a, n, b, n, &one,
                            c, n));
        break;
    }
  }

 private:
  static constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;
  static void succeed(int status) { require(status == 0, "a library call failed"); }

  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  double* workspace_ = nullptr;
  int length_ = 0;
  int* info_ = nullptr;
};

}  // namespace bench::cholesky
