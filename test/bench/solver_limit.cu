// The work of linalg_bench.cpp with cuBLAS and cuSOLVER alone: what users write today, and the best
// that the libraries give. Usage: solver_limit [CASE...]
#include "solver_cases.h"
#include "vendor_lane.h"

namespace {

using namespace bench;

const VendorLane& lane(int index) {
  static const std::vector<VendorLane> kLanes(Eigenproblems::kFew);
  return kLanes[index];
}

class Eigen : Eigenproblems {
 public:
  using Eigenproblems::Eigenproblems;

  static Eigen& get() {
    static Eigen only;
    return only;
  }

  void syevj(int k) const {
    const VendorLane& own = lane(k);
    bench::check(cusolverDnDsyevj(own.solver, kWithVectors, kLower, n, a_ + k * elements, n,
                                  w_ + k * n, own.work, own.kWorkLength, own.info, own.jacobi));
  }

  void syevd(int k) const {
    const VendorLane& own = lane(k);
    bench::check(cusolverDnDsyevd(own.solver, kWithVectors, kLower, n, a_ + k * elements, n,
                                  w_ + k * n, own.work, own.kWorkLength, own.info));
  }

  double on_streams(void (Eigen::*solve)(int) const) {
    return milliseconds([&] {
      for (int k = 0; k < count; ++k) (this->*solve)(k);
    });
  }

  double jacobi_on_threads() {
    return milliseconds([&] { on_threads(count, [&](int k) { syevj(k); }); });
  }

  /// XsyevBatched fails from 65536 problems on, so it gets pieces of one size.
  double batched() {
    return milliseconds([&] {
      for (long k = 0; k < count; k += piece_) batched_(a_ + k * elements, w_ + k * n);
    });
  }

  double faster_of_both_batched() {
    const VendorLane& own = lane(0);
    int length = 0;
    bench::check(cusolverDnDsyevjBatched_bufferSize(own.solver, kWithVectors, kLower, n, a_, n, w_,
                                                    &length, own.jacobi, count));
    double* const work = device_array<double>(length);
    const double jacobi = milliseconds([&] {
      bench::check(cusolverDnDsyevjBatched(own.solver, kWithVectors, kLower, n, a_, n, w_, work,
                                           length, infos_, own.jacobi, count));
    });
    bench::check(cudaFree(work));
    return std::min(jacobi, batched());
  }

 private:
  double milliseconds(const std::function<void()>& solve) {
    copy(a_, matrices.data(), matrices.size());
    const double time = device_seconds(solve);
    check(download(w_, long{count} * n));
    return time * 1e3;
  }

  double* const a_ = upload(matrices);
  double* const w_ = device_array<double>(long{count} * n);
  int* const infos_ = device_array<int>(count);
  const int piece_ = std::min(count, kManyProblems / 2);
  const std::function<void(double*, double*)> batched_ = lane(0).syev_batched(n, infos_, piece_);
};

template <int Order>
double many_eigenproblems() {
  static Eigen problems(Order, kManyProblems);
  return problems.faster_of_both_batched();
}

/// The systems on the device, with the lists of their addresses.
template <class T>
class Solver : protected Systems<T> {
 public:
  using Systems<T>::Systems;

 protected:
  // Waiting for the whole device takes longer with many streams.
  template <class Solve>
  double seconds_for(const Solve& solve) {
    copy(work_, source_, this->data.size());
    return seconds([&] {
      solve();
      bench::check(cudaStreamSynchronize(lane(0).stream));
    });
  }

  double checked_milliseconds(double time) const {
    this->check(download(work_, this->data.size()));
    return time * 1e3;
  }

  const T* const source_ = upload(this->data);
  T* const work_ = upload(this->data);
  T** const a_ = address_list(work_, this->matrix(1), this->count);
  T** const b_ = address_list(work_ + this->right_side(0), this->m, this->count);
  int* const infos_ = device_array<int>(this->count);
  int bad_argument_ = 0;
};

class Fits : Solver<float> {
 public:
  Fits(int rows, int columns) : Solver(rows, columns, kFits) {}

  double three_calls_each() {
    const VendorLane& own = lane(0);
    const float one = 1;
    float* const tau = reinterpret_cast<float*>(own.work);
    float* const work = tau + 1024;
    return checked_milliseconds(seconds_for([&] {
      for (int k = 0; k < count; ++k) {
        float* const a = work_ + matrix(k);
        float* const b = work_ + right_side(k);
        bench::check(
            cusolverDnSgeqrf(own.solver, m, n, a, m, tau, work, own.kWorkLength, own.info));
        bench::check(cusolverDnSormqr(own.solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, m, 1, n, a, m, tau,
                                      b, m, work, own.kWorkLength, own.info));
        bench::check(cublasStrsm(own.blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                                 CUBLAS_DIAG_NON_UNIT, n, 1, &one, a, m, b, m));
      }
    }));
  }

  /// With its infos left unread.
  double batched() {
    return checked_milliseconds(median([&] {
      return seconds_for([&] {
        bench::check(cublasSgelsBatched(lane(0).blas, CUBLAS_OP_N, m, n, 1, a_, m, b_, m,
                                        &bad_argument_, infos_, count));
      });
    }));
  }
};

class SquareSystems : Solver<double> {
 public:
  explicit SquareSystems(int order) : Solver(order, order, kManyProblems) {}

  double batched() {
    return checked_milliseconds(median([&] {
      return seconds_for([&] {
        bench::check(cublasDgetrfBatched(lane(0).blas, n, a_, n, pivots_, infos_, count));
        bench::check(cublasDgetrsBatched(lane(0).blas, CUBLAS_OP_N, n, 1, a_, n, pivots_, b_, n,
                                         &bad_argument_, count));
      });
    }));
  }

 private:
  int* const pivots_ = device_array<int>(long{count} * n);
};

template <int Order>
double many_systems() {
  static SquareSystems systems(Order);
  return systems.batched();
}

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
       {"syev_3", "ms", many_eigenproblems<3>},
       {"syev_16", "ms", many_eigenproblems<16>},
       {"gesv_8", "ms", many_systems<8>},
       {"gesv_32", "ms", many_systems<32>},
       {"gels_batched", "ms", [] { return Fits(32, 8).batched(); }},
       {"gels_batched_128", "ms", [] { return Fits(128, 16).batched(); }},
       {"gels_loop", "ms", [] { return Fits(32, 8).three_calls_each(); }},
       {"mixed", "ms", mixed}});
}
