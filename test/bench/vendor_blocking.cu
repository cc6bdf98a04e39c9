// Which routines of cuBLAS and cuSOLVER hold the host. Each is called twice to load its code, and
// then behind a long kernel. Prints the microseconds until it returns, or "holds" if the kernel had
// ended.
#include "solver_cases.h"
#include "vendor_lane.h"

namespace {

using namespace bench;

constexpr int kBatch = 4;
constexpr long kLongKernelCycles = 200'000'000;

__global__ void occupy() {
  for (const long start = clock64(); clock64() - start < kLongKernelCycles;) {
  }
}

using Table = std::vector<std::pair<std::string, std::string>>;

Table measure(const VendorLane& lane, int n) {
  const long elements = long{n} * n;
  std::vector<double> source = noise<double>(kBatch * elements);
  for (long i = 0; i < kBatch * n; ++i) source[i * n + i % n] += n;
  double *const a = upload(source), *const b = upload(source), *const c = upload(source),
                *const w = upload(source);
  double **const as = address_list(a, elements, kBatch),
                 **const bs = address_list(b, elements, kBatch),
                 **const cs = address_list(c, elements, kBatch);
  int *const infos = device_array<int>(kBatch), *const pivots = upload(std::vector<int>(n, n));
  const cudaEvent_t kernel_ended = new_event();

  Table table;
  const auto row = [&](const char* name, const std::function<void()>& call) {
    const auto reset = [&] {
      for (double* array : {a, b}) copy(array, source.data(), source.size());
    };
    for (int k = 0; k < 2; ++k) reset(), call();
    reset();
    occupy<<<1, 1, 0, lane.stream>>>();
    check(cudaEventRecord(kernel_ended, lane.stream));
    const double time = seconds(call);
    const bool holds = cudaEventQuery(kernel_ended) == cudaSuccess;
    table.emplace_back(name, holds ? "holds" : std::to_string(std::lround(time * 1e6)));
  };
  const auto to_device = [&](const auto& call) {
    check(cublasSetPointerMode(lane.blas, CUBLAS_POINTER_MODE_DEVICE));
    check(call());
    check(cublasSetPointerMode(lane.blas, CUBLAS_POINTER_MODE_HOST));
  };

  constexpr auto kPlain = CUBLAS_OP_N;
  constexpr auto kLeft = CUBLAS_SIDE_LEFT;
  constexpr int length = VendorLane::kWorkLength;
  const cublasHandle_t blas = lane.blas;
  const cusolverDnHandle_t solver = lane.solver;
  double* const work = lane.work;
  const double one = 1;
  double on_host = 0;
  int bad_argument = 0;
  gesvdjInfo_t svd;
  check(cusolverDnCreateGesvdjInfo(&svd));

  row("`gemm`",
      [&] { check(cublasDgemm(blas, kPlain, kPlain, n, n, n, &one, a, n, b, n, &one, c, n)); });
  row("`gemmBatched`", [&] {
    check(
        cublasDgemmBatched(blas, kPlain, kPlain, n, n, n, &one, as, n, bs, n, &one, cs, n, kBatch));
  });
  row("`gemmStridedBatched`", [&] {
    check(cublasDgemmStridedBatched(blas, kPlain, kPlain, n, n, n, &one, a, n, elements, b, n,
                                    elements, &one, c, n, elements, kBatch));
  });
  row("`gemv`", [&] { check(cublasDgemv(blas, kPlain, n, n, &one, a, n, b, 1, &one, c, 1)); });
  row("`axpy`", [&] { check(cublasDaxpy(blas, n, &one, a, 1, b, 1)); });
  row("`dot`, result on the host", [&] { check(cublasDdot(blas, n, a, 1, b, 1, &on_host)); });
  row("`dot`, result on the device",
      [&] { to_device([&] { return cublasDdot(blas, n, a, 1, b, 1, w); }); });
  row("`nrm2`, result on the host", [&] { check(cublasDnrm2(blas, n, a, 1, &on_host)); });
  row("`nrm2`, result on the device",
      [&] { to_device([&] { return cublasDnrm2(blas, n, a, 1, w); }); });
  row("`trsm`", [&] {
    check(cublasDtrsm(blas, kLeft, kLower, kPlain, CUBLAS_DIAG_NON_UNIT, n, n, &one, a, n, b, n));
  });
  row("`syrk`", [&] { check(cublasDsyrk(blas, kLower, kPlain, n, n, &one, a, n, &one, c, n)); });
  row("`gelsBatched`, with 8 columns", [&] {
    check(cublasDgelsBatched(blas, kPlain, n, 8, 1, as, n, bs, n, &bad_argument, infos, kBatch));
  });
  row("`potrf`", [&] { check(cusolverDnDpotrf(solver, kLower, n, a, n, work, length, infos)); });
  row("`potrfBatched`",
      [&] { check(cusolverDnDpotrfBatched(solver, kLower, n, as, n, infos, kBatch)); });
  row("`potrs`", [&] { check(cusolverDnDpotrs(solver, kLower, n, 1, a, n, b, n, infos)); });
  row("`getrf`", [&] { check(cusolverDnDgetrf(solver, n, n, a, n, work, pivots, infos)); });
  row("`getrs`", [&] { check(cusolverDnDgetrs(solver, kPlain, n, 1, a, n, pivots, b, n, infos)); });
  row("`geqrf`", [&] { check(cusolverDnDgeqrf(solver, n, n, a, n, w, work, length, infos)); });
  row("`ormqr`", [&] {
    check(cusolverDnDormqr(solver, kLeft, kPlain, n, 1, n, a, n, w, b, n, work, length, infos));
  });
  row("`syevd`", [&] {
    check(cusolverDnDsyevd(solver, kWithVectors, kLower, n, a, n, w, work, length, infos));
  });
  row("`syevj`", [&] {
    check(cusolverDnDsyevj(solver, kWithVectors, kLower, n, a, n, w, work, length, infos,
                           lane.jacobi));
  });
  row("`XsyevBatched`", [&, solve = lane.syev_batched(n, infos, kBatch)] { solve(a, w); });
  row("`gesvdj`", [&] {
    check(cusolverDnDgesvdj(solver, kWithVectors, 0, n, n, a, n, w, b, n, c, n, work, length, infos,
                            svd));
  });
  return table;
}

}  // namespace

int main() {
  const VendorLane lane;
  const Table small = measure(lane, 32), large = measure(lane, 512);
  std::puts("| Routine | n = 32 | n = 512 |\n|---|---|---|");
  for (std::size_t i = 0; i < small.size(); ++i) {
    std::printf("| %s | %s | %s |\n", small[i].first.c_str(), small[i].second.c_str(),
                large[i].second.c_str());
  }
}
