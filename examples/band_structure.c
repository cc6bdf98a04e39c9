// The energy bands of a chain of atoms in the tight-binding model. Each wave number gives a small
// Hermitian eigenproblem. A region makes the matrices, and the queue merges the loop of calls that
// solves them into batches.
#include <complex.h>
#include <math.h>
#include <omp.h>
#include <sluice/linalg.h>
#include <stdbool.h>
#include <stdio.h>

enum { kAtoms = 6, kWaveNumbers = 1000 };  // The atoms form a cell, which repeats for ever.

static double complex h[kWaveNumbers][kAtoms * kAtoms], across_cell[kWaveNumbers];
static double energies[kWaveNumbers][kAtoms];

/// All atoms are alike, so a wave that gains `turns` of phase in a cell has a known energy.
static bool has_energy_of(const double* found, double turns) {
  const double known = -2 * cos(2 * M_PI * turns / (double)kAtoms);
  for (int i = 0; i < kAtoms; ++i) {
    if (fabs(found[i] - known) < 1e-12) return true;
  }
  return false;
}

int main(void) {
  const int device = omp_get_default_device();
  sluice_queue queue = NULL;
  sluice_status status = sluice_queue_create(device, &queue);
  for (int k = 0; k < kWaveNumbers; ++k)
    across_cell[k] = -cexp(2 * M_PI * I * k / (double)kWaveNumbers);

#pragma omp target data map(to : h, across_cell) map(from : energies)
  {
    // An electron hops to the next atom, and from the last one into the next cell.
#pragma omp target teams distribute parallel for
    for (int k = 0; k < kWaveNumbers; ++k) {
      for (int i = 1; i < kAtoms; ++i) h[k][i + (i - 1) * kAtoms] = -1;
      h[k][kAtoms - 1] = across_cell[k];
    }

    double complex(*const h_dev)[kAtoms * kAtoms] = omp_get_mapped_ptr(h, device);
    double(*const energies_dev)[kAtoms] = omp_get_mapped_ptr(energies, device);
    for (int k = 0; k < kWaveNumbers && status == SLUICE_SUCCESS; ++k) {
      status = sluice_zheevd('N', 'L', kAtoms, h_dev[k], kAtoms, energies_dev[k], NULL, queue);
    }
    if (status == SLUICE_SUCCESS) status = sluice_queue_destroy(queue);
  }
  if (status != SLUICE_SUCCESS) {
    fprintf(stderr, "%s\n", sluice_last_error());
    return 1;
  }

  int right = 0;
  for (int k = 0; k < kWaveNumbers; ++k) {
    for (int band = 0; band < kAtoms; ++band)
      right += has_energy_of(energies[k], band + k / (double)kWaveNumbers);
  }
  printf("%d of %d energies are right\n", right, kWaveNumbers * kAtoms);
  return right == kWaveNumbers * kAtoms ? 0 : 1;
}
