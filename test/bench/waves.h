// A small 2-D solver, shallow water on a periodic staggered grid, for OpenMP and for CUDA. A step
// has six kernels: two branches of two, for x and y, then their join, then a source that changes.
#pragma once

#include <cmath>

#include "bench.h"

namespace bench::waves {

constexpr int kSide = 64, kCells = kSide * kSide, kSteps = 1000, kKernels = 6;
constexpr double kDepth = 1, kTimeStep = 0.1;

POINT_FUNCTION int beside(int cell, int dx, int dy) {
  return (((cell / kSide) + dy + kSide) % kSide * kSide) + ((cell + dx + kSide) % kSide);
}

// What each kernel does to one cell.

POINT_FUNCTION void accelerate(double* speed, const double* h, int i, int dx, int dy) {
  speed[i] -= kTimeStep * (h[beside(i, dx, dy)] - h[i]);
}

POINT_FUNCTION void carry(double* flux, const double* speed, const double* h, int i) {
  flux[i] = (kDepth + h[i]) * speed[i];
}

POINT_FUNCTION void raise(double* h, const double* fx, const double* fy, int i) {
  h[i] -= kTimeStep * (fx[i] - fx[beside(i, -1, 0)] + fy[i] - fy[beside(i, 0, -1)]);
}

POINT_FUNCTION void stir(double* h, double source, int i) {
  if (i % kSide < 4 && i / kSide < 2) h[i] += source;
}

inline double source_at(int step) { return 1e-4 * std::sin(step * kTimeStep); }

/// The five fields, which lie end to end.
struct Fields {
  static constexpr int kWords = 5 * kCells;

  explicit Fields(double* all)
      : h(all), u(h + kCells), v(u + kCells), fx(v + kCells), fy(fx + kCells) {}

  double *h, *u, *v, *fx, *fy;
};

/// Of water that started at rest.
inline void require_right_height(const double* height) {
  static const std::vector<double> wanted = [] {
    std::vector<double> all(Fields::kWords);
    const auto [h, u, v, fx, fy] = Fields(all.data());
    for (int step = 0; step < kSteps; ++step) {
      for (int i = 0; i < kCells; ++i) accelerate(u, h, i, 1, 0), accelerate(v, h, i, 0, 1);
      for (int i = 0; i < kCells; ++i) carry(fx, u, h, i), carry(fy, v, h, i);
      for (int i = 0; i < kCells; ++i) raise(h, fx, fy, i), stir(h, source_at(step), i);
    }
    return all;
  }();
  for (std::size_t i = 0; i < kCells; ++i)
    require(std::abs(height[i] - wanted[i]) < 1e-12, "waves");
}

}  // namespace bench::waves
