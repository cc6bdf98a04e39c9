// Three small programs of the shapes that real ones have: what each does at one point of its grid,
// and the check of its result. models_bench.cpp and models_limit.cu have the loops.
#pragma once

#include <cmath>
#include <numeric>

#include "bench.h"

/// Sound waves in a closed box. A step is two tiny kernels for the walls and two for the cells, and
/// every tenth step looks for the highest speed.
namespace hydro {

constexpr int kSide = 512, kCells = kSide * kSide, kSteps = 1000, kStepsPerSearch = 10;

struct Fields {
  double *pressure, *u, *v;  // A cell has the speeds through its left and lower faces.
};

POINT_FUNCTION void close_left_wall(Fields f, int y) { f.u[long{y} * kSide] = 0; }
POINT_FUNCTION void close_lower_wall(Fields f, int x) { f.v[x] = 0; }

POINT_FUNCTION void accelerate(Fields f, int i, double dt) {
  f.u[i] -= dt * (f.pressure[i] - f.pressure[(i + kCells - 1) % kCells]);
  f.v[i] -= dt * (f.pressure[i] - f.pressure[(i + kCells - kSide) % kCells]);
}

POINT_FUNCTION void compress(Fields f, int i, double dt) {
  f.pressure[i] -= dt * (f.u[(i + 1) % kCells] - f.u[i] + f.v[(i + kSide) % kCells] - f.v[i]);
}

POINT_FUNCTION double speed(Fields f, int i) { return std::fabs(f.u[i]) + std::fabs(f.v[i]); }

inline double time_step(double highest_speed) { return 0.5 / (1 + highest_speed); }

/// The three fields end to end, with high pressure in the lowest quarter.
inline std::vector<double> initial_state() {
  std::vector<double> state(std::size_t{3} * kCells);
  std::fill_n(state.begin(), kCells / 4, 1.0);
  return state;
}

POINT_FUNCTION Fields fields_in(double* state) {
  return {state, state + kCells, state + kCells + kCells};
}

inline void check(const std::vector<double>& state) {
  const double total = std::accumulate(state.begin(), state.begin() + kCells, 0.0);
  bench::require(std::fabs(total - (kCells / 4.0)) < 1e-6, "hydro: the mass has changed");
  // A band with half of the pressure has come back from the lower wall, and is now in the middle.
  const auto at_row = [&](std::size_t row) { return state[row * kSide]; };
  bench::require(
      std::fabs(at_row(64)) < 0.1 && std::fabs(at_row(320) - 0.5) < 0.1 && at_row(480) < 1e-6,
      "hydro: the wave is in the wrong place");
}

}  // namespace hydro

/// Conjugate gradients on a five-point stencil. The host needs two sums in each step.
namespace gradients {

constexpr int kSide = 512, kCells = kSide * kSide, kSteps = 200;

POINT_FUNCTION double product(const double* x, int i) {
  const int column = i % kSide;
  return (4.01 * x[i]) - (column > 0 ? x[i - 1] : 0) - (column < kSide - 1 ? x[i + 1] : 0) -
         (i >= kSide ? x[i - kSide] : 0) - (i < kCells - kSide ? x[i + kSide] : 0);
}

/// The solution, the residual, the direction and its product, end to end. The right side is all
/// ones.
inline std::vector<double> initial_state() {
  std::vector<double> state(std::size_t{4} * kCells);
  std::fill_n(state.begin() + kCells, 2 * kCells, 1.0);
  return state;
}

inline void check(const std::vector<double>& state) {
  for (int i = 0; i < kCells; ++i)
    bench::require(std::fabs(product(state.data(), i) - 1) < 1e-3, "gradients: no solution");
}

}  // namespace gradients

/// The edit distance of two texts, one antidiagonal at a time. Each kernel has another length.
namespace wavefront {

constexpr int kLength = 2048, kPitch = kLength + 1, kLastDiagonal = 2 * kLength;

POINT_FUNCTION int letter(int text, int i) { return (i * (i + text) / 7) % 4; }
POINT_FUNCTION int least(int a, int b) { return a < b ? a : b; }
POINT_FUNCTION int first_row(int diagonal) { return diagonal - least(diagonal, kLength); }
POINT_FUNCTION int rows(int diagonal) { return least(diagonal, kLength) - first_row(diagonal) + 1; }

/// The table has each antidiagonal in a row.
POINT_FUNCTION void fill(int* table, int diagonal, int row) {
  const int i = (diagonal * kPitch) + row;
  if (row == 0 || row == diagonal) {
    table[i] = diagonal;
    return;
  }
  const int change = letter(1, row) == letter(2, diagonal - row) ? 0 : 1;
  table[i] = least(least(table[i - kPitch], table[i - kPitch - 1]) + 1,
                   table[i - (2 * kPitch) - 1] + change);
}

inline std::vector<int> initial_state() {
  return std::vector<int>(std::size_t{kLastDiagonal + 1} * kPitch);
}

inline void check(const std::vector<int>& table) {
  std::vector<int> wanted = initial_state();
  for (int diagonal = 0; diagonal <= kLastDiagonal; ++diagonal) {
    for (int k = 0; k < rows(diagonal); ++k) fill(wanted.data(), diagonal, first_row(diagonal) + k);
  }
  bench::require(table == wanted, "wavefront");
}

}  // namespace wavefront
