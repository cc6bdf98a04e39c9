// The sweep of task lengths, in plain OpenMP. `cuda_limit sweep` does it by hand.
#include "by_openmp.h"
#include "sweep.h"

int main() {
  using namespace bench;  // NOLINT(google-build-using-namespace)
  require_device();
  Cells cells;
  sweep("chain", 1, [&](int steps, long length) { return busy_chain(cells, steps, length); });
  sweep("stencil", kStencilWidth,
        [&](int steps, long length) { return busy_stencil(cells, kStencilWidth, steps, length); });
  sweep("independent", kResidentKernels, [&](int steps, long length) {
    return busy_independent(cells, kResidentKernels * steps, length);
  });
}
