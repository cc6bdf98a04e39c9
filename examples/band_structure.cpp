// The energy bands of a chain of atoms in the tight-binding model. Each wave number gives a small
// Hermitian eigenproblem. A region makes the matrices, and one batched call solves them all.
#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <sluice/queue.hpp>
#include <vector>

namespace {

constexpr int kAtoms = 6;  // In a cell, which repeats for ever.
constexpr int kWaveNumbers = 1000;
constexpr int kElements = kAtoms * kAtoms;

double phase_across_cell(int k) { return 2 * std::numbers::pi * k / kWaveNumbers; }

/// All atoms are alike, so the energies are known.
bool is_right(const double* energies, int k) {
  std::array<double, kAtoms> known{};
  for (std::size_t i = 0; i < known.size(); ++i)
    known[i] = -2 * std::cos((phase_across_cell(k) + (2 * std::numbers::pi * double(i))) / kAtoms);
  std::ranges::sort(known);
  return std::equal(known.begin(), known.end(), energies,
                    [](double a, double b) { return std::abs(a - b) < 1e-12; });
}

}  // namespace

int main() try {
  const int device = omp_get_default_device();
  std::vector<std::complex<double>> all_factors,
      all_matrices(std::size_t{kWaveNumbers} * kElements);
  std::vector<double> all_energies(std::size_t{kWaveNumbers} * kAtoms);
  for (int k = 0; k < kWaveNumbers; ++k)
    all_factors.push_back(-std::polar(1.0, phase_across_cell(k)));
  const std::complex<double>* const factors = all_factors.data();
  std::complex<double>* const h = all_matrices.data();
  double* const energies = all_energies.data();

  sluice::Queue queue(device);
#pragma omp target enter data map(to : h[0 : all_matrices.size()]) \
    map(alloc : energies[0 : all_energies.size()])

  // An electron hops to the next atom, and from the last one into the next cell.
#pragma omp target teams distribute parallel for map(to : factors[0 : kWaveNumbers])
  for (int k = 0; k < kWaveNumbers; ++k) {
    const int first = k * kElements;
    for (int i = 1; i < kAtoms; ++i) h[first + i + ((i - 1) * kAtoms)] = -1;
    h[first + kAtoms - 1] = factors[k];
  }

  auto* const h_dev = static_cast<std::complex<double>*>(omp_get_mapped_ptr(h, device));
  auto* const energies_dev = static_cast<double*>(omp_get_mapped_ptr(energies, device));
  queue.heev_strided_batched('N', 'L', kAtoms, h_dev, kAtoms, kElements, energies_dev, kAtoms,
                             nullptr, kWaveNumbers);
  queue.synchronize();
#pragma omp target exit data map(release : h[0 : all_matrices.size()]) \
    map(from : energies[0 : all_energies.size()])

  int right = 0;
  for (int k = 0; k < kWaveNumbers; ++k)
    right += is_right(energies + (std::ptrdiff_t{k} * kAtoms), k) ? 1 : 0;
  std::printf("the bands are right at %d of %d wave numbers\n", right, kWaveNumbers);
  return right == kWaveNumbers ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
