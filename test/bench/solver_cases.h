// The problems of linalg_bench.cpp and solver_limit.cu, and their checks.
#pragma once

#include <cmath>
#include <random>
#include <thread>

#include "bench.h"

namespace bench {

template <class T>
std::vector<T> noise(long count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<T> unit(0, 1);
  std::vector<T> values(static_cast<std::size_t>(count));
  for (T& value : values) value = unit(random);
  return values;
}

/// Calls `work(k)` for each k, on a thread of its own.
template <class Work>
void on_threads(int count, const Work& work) {
  std::vector<std::thread> team;
  team.reserve(static_cast<std::size_t>(count));
  for (int k = 0; k < count; ++k) team.emplace_back(work, k);
  for (std::thread& thread : team) thread.join();
}

/// Symmetric eigenproblems, given by their lower triangles.
struct Eigenproblems {
  static constexpr int kCount = 16;
  static constexpr int kOrder = 500;
  static constexpr long kElements = long{kOrder} * kOrder;

  const std::vector<double> matrices = noise<double>(kCount * kElements);

  /// Each problem's add up to its trace.
  void check(const std::vector<double>& eigenvalues) const {
    for (long k = 0; k < kCount; ++k) {
      double difference = 0;
      for (long i = 0; i < kOrder; ++i) {
        difference +=
            eigenvalues.data()[k * kOrder + i] - matrices.data()[k * kElements + i * (kOrder + 1)];
      }
      require(std::abs(difference) < 1e-6 && std::is_sorted(eigenvalues.data() + k * kOrder,
                                                            eigenvalues.data() + (k + 1) * kOrder),
              "eigenvalues");
    }
  }
};

/// Least-squares problems of m x n whose solutions are all ones. All the right sides follow all the
/// matrices.
struct LeastSquares {
  static constexpr int kCount = 7802;

  LeastSquares(int rows, int columns)
      : m(rows), n(columns), data(noise<float>(right_side(kCount))) {
    for (int k = 0; k < kCount; ++k) {
      for (long i = 0; i < m; ++i) {
        float& sum = data.data()[right_side(k) + i] = 0;
        for (long j = 0; j < n; ++j) sum += data.data()[matrix(k) + i + j * m];
      }
    }
  }

  [[nodiscard]] long matrix(int k) const { return long{k} * m * n; }
  [[nodiscard]] long right_side(int k) const { return matrix(kCount) + long{k} * m; }

  void check(const std::vector<float>& solved) const {
    for (int k = 0; k < kCount; ++k) {
      const float* const x = solved.data() + right_side(k);
      require(std::all_of(x, x + n, [](float value) { return std::abs(value - 1) < 1e-3F; }),
              "least squares");
    }
  }

  const int m;
  const int n;
  std::vector<float> data;
};

/// In each round, a thread makes a = g g' by gemm and b = a x by gemv, solves for x again by potrf
/// and potrs, and takes its norm. x is the first column of g.
struct Mixed {
  static constexpr int kThreads = 8;
  static constexpr int kRounds = 20;
  static constexpr int kOrder = 512;
  static constexpr long kElements = long{kOrder} * kOrder;

  Mixed() {
    for (long i = 0; i < kOrder; ++i) g.data()[i * (kOrder + 1)] += kOrder;
  }

  void check(const std::vector<double>& norms) const {
    double sum = 0;
    for (std::size_t i = 0; i < kOrder; ++i) sum += g[i] * g[i];
    for (const double norm : norms) require(std::abs(norm - std::sqrt(sum)) < 1e-8, "mixed");
  }

  std::vector<double> g = noise<double>(kElements);
};

}  // namespace bench
