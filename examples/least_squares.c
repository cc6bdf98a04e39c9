// Thousands of small least-squares fits. Where each took geqrf, ormqr and trsm, it takes one gels,
// and the queue merges the loop's calls into batches. Regions make the data and compute the
// residuals, in the order of their depend clauses.
#include <omp.h>
#include <sluice/linalg.h>
#include <stdio.h>

enum { kFits = 7802, m = 32, n = 8 };

static float a[kFits][m * n], b[kFits][m], residual[kFits];
static int info[kFits];

#pragma omp begin declare target
static float element(int fit, int row, int column) {
  return (float)((fit + 7 * row * (column + 1)) % 11 + (row == column ? 40 : 0)) / 10;
}

/// The value that the unknowns `x` predict for that row.
static float predict(int fit, int row, const float* x) {
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += element(fit, row, j) * x[j];
  return sum;
}

static float observed(int fit, int row) {
  const float truth[n] = {1, -2, 3, -4, 5, -6, 7, (float)(fit % 8)};
  return predict(fit, row, truth);
}
#pragma omp end declare target

int main(void) {
  const int device = omp_get_default_device();
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  sluice_queue queue = NULL;
  sluice_status status = sluice_queue_create_from_interop(object, &queue);

#pragma omp target data map(alloc : a, b) map(from : residual)
  {
#pragma omp target teams distribute parallel for collapse(2) nowait depend(out : a, b)
    for (int k = 0; k < kFits; ++k) {
      for (int i = 0; i < m; ++i) {
        for (int j = 0; j < n; ++j) a[k][i + j * m] = element(k, i, j);
        b[k][i] = observed(k, i);
      }
    }

    float(*const a_dev)[m * n] = omp_get_mapped_ptr(a, device);
    float(*const b_dev)[m] = omp_get_mapped_ptr(b, device);
#pragma omp interop use(object) nowait depend(inout : a, b)
    for (int k = 0; k < kFits && status == SLUICE_SUCCESS; ++k) {
      status = sluice_sgels('N', m, n, 1, a_dev[k], m, b_dev[k], m, &info[k], queue);
    }
#pragma omp interop destroy(object) nowait depend(inout : a, b)

#pragma omp target teams distribute parallel for nowait depend(in : b)
    for (int k = 0; k < kFits; ++k) {
      residual[k] = 0;
      for (int i = 0; i < m; ++i) {
        const float error = predict(k, i, b[k]) - observed(k, i);
        residual[k] += error * error;
      }
    }
#pragma omp taskwait
  }
  if (status != SLUICE_SUCCESS || sluice_queue_destroy(queue) != SLUICE_SUCCESS) {
    fprintf(stderr, "%s\n", sluice_last_error());
    return 1;
  }

  int good = 0;
  for (int k = 0; k < kFits; ++k) good += info[k] == 0 && residual[k] < 1e-6F;
  printf("%d of %d fits are exact within rounding\n", good, kFits);
  return good == kFits ? 0 : 1;
}
