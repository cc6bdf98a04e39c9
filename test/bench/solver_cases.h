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
  static constexpr int kFew = 16;

  explicit Eigenproblems(int order = 500, int problems = kFew) : n(order), count(problems) {}

  /// Each problem's add up to its trace.
  void check(const std::vector<double>& eigenvalues) const {
    for (long k = 0; k < count; ++k) {
      const double* const own = eigenvalues.data() + k * n;
      double difference = 0;
      for (long i = 0; i < n; ++i)
        difference += own[i] - matrices.data()[k * elements + i * (n + 1)];
      require(std::abs(difference) < 1e-6 && std::is_sorted(own, own + n), "eigenvalues");
    }
  }

  const int n;
  const int count;
  const long elements = long{n} * n;
  const std::vector<double> matrices = noise<double>(count * elements);
};

/// Systems of m x n whose solutions are all ones. All the right sides follow all the matrices.
template <class T>
struct Systems {
  Systems(int rows, int columns, int problems)
      : m(rows), n(columns), count(problems), data(noise<T>(right_side(count))) {
    for (int k = 0; k < count; ++k) {
      for (long i = 0; i < m; ++i) {
        T& sum = data.data()[right_side(k) + i] = 0;
        for (long j = 0; j < n; ++j) sum += data.data()[matrix(k) + i + j * m];
      }
    }
  }

  [[nodiscard]] long matrix(int k) const { return long{k} * m * n; }
  [[nodiscard]] long right_side(int k) const { return matrix(count) + long{k} * m; }

  void check(const std::vector<T>& solved) const {
    for (int k = 0; k < count; ++k) {
      const T* const x = solved.data() + right_side(k);
      require(std::all_of(x, x + n, [](T value) { return std::abs(value - 1) < 1e-3F; }),
              "a solution");
    }
  }

  const int m;
  const int n;
  const int count;
  std::vector<T> data;
};

constexpr int kFits = 7802;
constexpr int kManyProblems = 100'000;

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
