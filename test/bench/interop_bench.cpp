// A kernel, a cuBLAS call and a kernel in turn, ordered only by depend clauses and an interop
// object. Usage: interop_bench [init|waiting|nowait]...
#include <cublas_v2.h>

#include "by_openmp.h"

namespace {

constexpr int kLen = 1024, kRounds = 2000;

double init_destroy() {
  const double start = omp_get_wtime();
  for (int k = 0; k < kRounds; ++k) {
    omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
#pragma omp interop destroy(object)
  }
  return omp_get_wtime() - start;
}

// Each round adds 1 in a kernel and negates in cuBLAS, so any reordering changes the result.
// `waiting` is the defensive form that users write today; otherwise the standard's own ordering is
// trusted.
double alternate(bool waiting) {
  std::vector<double> storage(kLen, 5.0);
  double *x = storage.data(), elapsed;
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  int code;
  auto stream = static_cast<cudaStream_t>(omp_get_interop_ptr(object, omp_ipr_targetsync, &code));
  cublasHandle_t blas;
  bench::require(!cublasCreate(&blas) && !cublasSetStream(blas, stream), "cuBLAS failed");
#pragma omp target data map(tofrom : x[0 : kLen])
  {
    auto* on_device = static_cast<double*>(omp_get_mapped_ptr(x, omp_get_default_device()));
    const double minus = -1;
    const double start = omp_get_wtime();
    for (int k = 0; k < kRounds; ++k) {
#pragma omp target teams distribute parallel for nowait depend(inout : x[0])
      for (int i = 0; i < kLen; ++i) x[i] += 1;
      if (waiting) {
#pragma omp taskwait
        cublasDscal(blas, kLen, &minus, on_device, 1);
        cudaStreamSynchronize(stream);
      } else {
#pragma omp interop use(object) nowait depend(inout : x[0])
        cublasDscal(blas, kLen, &minus, on_device, 1);
#pragma omp interop use(object) nowait depend(inout : x[0])
      }
    }
#pragma omp taskwait
    elapsed = omp_get_wtime() - start;
  }
  cublasDestroy(blas);
#pragma omp interop destroy(object)
  bench::require(x[0] == 5.0 && x[kLen - 1] == 5.0, "the order was lost");
  return elapsed;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr double kScale = 1e6 / kRounds;
  bench::require_device();
  bench::run(argc, argv,
             {{"init", "us/round", [] { return init_destroy() * kScale; }},
              {"waiting", "us/round", [] { return alternate(true) * kScale; }},
              {"nowait", "us/round", [] { return alternate(false) * kScale; }}});
}
