// The work of linalg_bench.cpp with cuBLAS and cuSOLVER alone: what users write today, and the best
// that the libraries give. Usage: solver_limit [CASE...]
#include "solver_cases.h"
#include "vendor_lane.h"

namespace {

using namespace bench;

const VendorLane& lane(int index) {
  static const std::vector<VendorLane> kLanes(Eigenproblems::kCount);
  return kLanes[index];
}

class Eigen : Eigenproblems {
 public:
  static Eigen& get() {
    static Eigen only;
    return only;
  }

  void syevj(int k) const {
    const VendorLane& own = lane(k);
    bench::check(cusolverDnDsyevj(own.solver, kWithVectors, kLower, kOrder, a_ + k * kElements,
                                  kOrder, w_ + k * kOrder, own.work, own.kWorkLength, own.info,
                                  own.jacobi));
  }

  void syevd(int k) const {
    const VendorLane& own = lane(k);
    bench::check(cusolverDnDsyevd(own.solver, kWithVectors, kLower, kOrder, a_ + k * kElements,
                                  kOrder, w_ + k * kOrder, own.work, own.kWorkLength, own.info));
  }

  double on_streams(void (Eigen::*solve)(int) const) {
    return milliseconds([&] {
      for (int k = 0; k < kCount; ++k) (this->*solve)(k);
    });
  }

  double jacobi_on_threads() {
    return milliseconds([&] { on_threads(kCount, [&](int k) { syevj(k); }); });
  }

  double batched() { return milliseconds(batched_); }

 private:
  double milliseconds(const std::function<void()>& solve) {
    copy(a_, matrices.data(), matrices.size());
    const double time = device_seconds(solve);
    check(download(w_, kCount * kOrder));
    return time * 1e3;
  }

  double* const a_ = upload(matrices);
  double* const w_ = device_array<double>(kCount * kOrder);
  const std::function<void()> batched_ =
      lane(0).syev_batched(kOrder, a_, w_, device_array<int>(kCount), kCount);
};

class Fits : LeastSquares {
 public:
  using LeastSquares::LeastSquares;

  double three_calls_each() {
    const VendorLane& own = lane(0);
    const float one = 1;
    float* const tau = reinterpret_cast<float*>(own.work);
    float* const work = tau + 1024;
    const double time = seconds_for([&] {
      for (int k = 0; k < kCount; ++k) {
        float* const a = work_ + matrix(k);
        float* const b = work_ + right_side(k);
        bench::check(
            cusolverDnSgeqrf(own.solver, m, n, a, m, tau, work, own.kWorkLength, own.info));
        bench::check(cusolverDnSormqr(own.solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, m, 1, n, a, m, tau,
                                      b, m, work, own.kWorkLength, own.info));
        bench::check(cublasStrsm(own.blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                                 CUBLAS_DIAG_NON_UNIT, n, 1, &one, a, m, b, m));
      }
    });
    check(download(work_, data.size()));
    return time * 1e3;
  }

  /// With its lists of addresses ready, and its infos left unread.
  double batched() {
    float** const a = address_list(work_, matrix(1), kCount);
    float** const b = address_list(work_ + right_side(0), m, kCount);
    int* const infos = device_array<int>(kCount);
    int bad_argument = 0;
    const double time = median([&] {
      return seconds_for([&] {
        bench::check(cublasSgelsBatched(lane(0).blas, CUBLAS_OP_N, m, n, 1, a, m, b, m,
                                        &bad_argument, infos, kCount));
      });
    });
    check(download(work_, data.size()));
    return time * 1e3;
  }

 private:
  // Waiting for the whole device takes longer with many streams.
  template <class Solve>
  double seconds_for(const Solve& solve) {
    copy(work_, source_, data.size());
    return seconds([&] {
      solve();
      bench::check(cudaStreamSynchronize(lane(0).stream));
    });
  }

  const float* const source_ = upload(data);
  float* const work_ = upload(data);
};

double mixed() {
  constexpr int n = Mixed::kOrder, threads = Mixed::kThreads;
  static const Mixed kProblem;
  static const double* const g = upload(kProblem.g);
  static double* const matrices = device_array<double>(threads * Mixed::kElements);
  static double* const vectors = device_array<double>(threads * n);
  double* const norms = upload(std::vector<double>(threads * Mixed::kRounds));
  const double one = 1, zero = 0;
  const double time = seconds([&] {
    on_threads(threads, [&](int k) {
      const VendorLane& own = lane(k);
      double* const a = matrices + k * Mixed::kElements;
      double* const b = vectors + k * n;
      for (int round = 0; round < Mixed::kRounds; ++round) {
        check(cublasDgemm(own.blas, CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, &one, g, n, g, n, &zero, a,
                          n));
        check(cublasDgemv(own.blas, CUBLAS_OP_N, n, n, &one, a, n, g, 1, &zero, b, 1));
        check(cusolverDnDpotrf(own.solver, kLower, n, a, n, own.work, own.kWorkLength, own.info));
        check(cusolverDnDpotrs(own.solver, kLower, n, 1, a, n, b, n, own.info));
        check(cublasSetPointerMode(own.blas, CUBLAS_POINTER_MODE_DEVICE));
        check(cublasDnrm2(own.blas, n, b, 1, norms + k * Mixed::kRounds + round));
        check(cublasSetPointerMode(own.blas, CUBLAS_POINTER_MODE_HOST));
      }
      check(cudaStreamSynchronize(own.stream));
    });
  });
  kProblem.check(download(norms, threads * Mixed::kRounds));
  return time * 1e3;
}

}  // namespace

int main(int argc, char** argv) {
  lane(0);
  run(argc, argv,
      {{"syevj", "ms", [] { return Eigen::get().on_streams(&Eigen::syevj); }},
       {"syevj_threads", "ms", [] { return Eigen::get().jacobi_on_threads(); }},
       {"syevd", "ms", [] { return Eigen::get().on_streams(&Eigen::syevd); }},
       {"syev_batched", "ms", [] { return Eigen::get().batched(); }},
       {"gels_batched", "ms", [] { return Fits(32, 8).batched(); }},
       {"gels_batched_128", "ms", [] { return Fits(128, 16).batched(); }},
       {"gels_loop", "ms", [] { return Fits(32, 8).three_calls_each(); }},
       {"mixed", "ms", mixed}});
}
