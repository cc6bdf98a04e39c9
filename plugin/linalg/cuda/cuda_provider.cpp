#include <numeric>

#include "linalg/cuda/least_squares.h"
#include "linalg/cuda/linear_systems.h"
#include "support/address.h"

namespace sluice::linalg {
namespace cuda {
namespace {

using Side = cublasSideMode_t;
using EigMode = cusolverEigMode_t;
template <class T>
using Real = Libraries<T>::Real;

/// A routine's object of settings, which is destroyed with the pointer.
template <class Object, class Destroy>
auto make_settings(const Bound<cusolverStatus_t (*)(Object**)>& create,
                   const Bound<Destroy>& destroy) {
  Object* made = nullptr;
  create(&made);
  return std::unique_ptr<Object, Destroy>(made, destroy.unchecked);
}

template <class T>
void gemm(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc] =
      calls.arguments<Op, Op, int, int, int, const T*, T*, int, T*, int, const T*, T*, int>();
  if (calls.count() == 1) {
    lib.gemm(calls.blas(), transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  } else if (const auto& strides = calls.batch.strides) {
    const auto stride = [&](std::size_t operand) {
      return static_cast<long long>(strides->bytes[operand] / sizeof(T));
    };
    lib.gemm_strided(calls.blas(), transa, transb, m, n, k, alpha, a, lda, stride(0), b, ldb,
                     stride(1), beta, c, ldc, stride(2), calls.count());
  } else {
    lib.gemm_batched(calls.blas(), transa, transb, m, n, k, alpha, calls.list<T>(0), lda,
                     calls.list<T>(1), ldb, beta, calls.list<T>(2), ldc, calls.count());
  }
}

// In the host's pointer mode, cuBLAS would wait for the result.
template <class Number, class T>
void reduce(const VendorCalls& calls, const Libraries<T>& lib, const auto& routine,
            const auto& problem) {
  auto* const result = reinterpret_cast<Number*>(calls.scalar_result());
  lib.set_pointer_mode(calls.blas(), CUBLAS_POINTER_MODE_DEVICE);
  try {
    spread(routine, calls.blas(), problem, result);
  } catch (const Error&) {
    lib.set_pointer_mode(calls.blas(), CUBLAS_POINTER_MODE_HOST);
    throw;
  }
  lib.set_pointer_mode(calls.blas(), CUBLAS_POINTER_MODE_HOST);
}

template <class T>
void trsm(const VendorCalls& calls, const Libraries<T>& lib) {
  const auto [side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb] =
      calls.arguments<Side, Uplo, Op, cublasDiagType_t, int, int, const T*, T*, int, T*, int>();
  // With an alpha of zero, cuBLAS would let NaN through, unlike BLAS.
  if (calls.form.is_zero_scalar(6)) return clear(calls, lib, m, n, b, ldb);
  lib.trsm(calls.blas(), side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
}

template <class T>
void gels(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [trans, m, n, nrhs, a, lda, b, ldb] =
      calls.arguments<Op, int, int, int, T*, int, T*, int>();
  if (calls.count() == 1) return solve_least_squares(calls, lib, trans, m, n, nrhs, a, lda, b, ldb);
  T** const a_list = calls.list<T>(0);
  int bad_argument = 0;
  lib.gels_batched(calls.blas(), trans, m, n, nrhs, a_list, lda, calls.list<T>(1), ldb,
                   &bad_argument, calls.infos(), calls.count());
}

enum class SyevGoal { size_only, solution };

/// cuSOLVER's batched syev, for the first problems of a batch. Returns its bytes of workspace.
template <class T>
std::size_t batched_syev(VendorCalls& calls, const Libraries<T>& lib, const SyevBatched& routine,
                         int count, SyevGoal goal) {
  const auto [jobz, uplo, n, a, lda, w] = calls.arguments<EigMode, Uplo, int, T*, int, Real<T>*>();
  constexpr cudaDataType kType = Libraries<T>::kDataType;
  const auto params = make_settings(lib.create_params, lib.destroy_params);
  std::size_t bytes = 0;
  std::size_t host_bytes = 0;
  routine.size(calls.solver(), params.get(), jobz, uplo, n, kType, a, lda, lib.kRealType, w, kType,
               &bytes, &host_bytes, count);
  if (goal == SyevGoal::size_only) return bytes;
  std::byte* const work = calls.take<std::byte>(bytes);
  std::byte* const host_work = calls.take_pinned(host_bytes);
  routine.solve(calls.solver(), params.get(), jobz, uplo, n, kType, a, lda, lib.kRealType, w, kType,
                work, bytes, host_work, host_bytes, calls.infos(), count);
  return bytes;
}

template <class T>
void syev(VendorCalls& calls, const Libraries<T>& lib) {
  const auto problem = calls.arguments<EigMode, Uplo, int, T*, int, Real<T>*>();
  const auto solve = [&] {
    if (calls.count() > 1 && lib.syev_batched) {
      batched_syev(calls, lib, *lib.syev_batched, calls.count(), SyevGoal::solution);
    } else if (calls.form.routine == Routine::syevd) {
      calls.solve<T>(lib.syevd, lib.syevd_size, problem);
    } else {
      const auto settings = make_settings(lib.create_syevj_info, lib.destroy_syevj_info);
      calls.solve<T>(lib.syevj, lib.syevj_size, problem, settings.get());
    }
  };
  const auto [jobz, uplo, n, a, lda, w] = problem;
  jobz == CUSOLVER_EIG_MODE_VECTOR ? solve() : keeping_other_triangle(calls, uplo, n, lda, solve);
}

template <class T>
void gesvdj(VendorCalls& calls, const Libraries<T>& lib) {
  auto [jobz, m, n, a, lda, s, u, ldu, v, ldv] =
      calls.arguments<EigMode, int, int, T*, int, Real<T>*, T*, int, T*, int>();
  const int economy = calls.form.all_arguments[0].letter() == 'A' ? 0 : 1;
  if (jobz == CUSOLVER_EIG_MODE_NOVECTOR) {  // cuSOLVER wants room for the vectors all the same.
    const std::int64_t rank = std::min(m, n);
    u = calls.take<T>(m * rank);
    v = calls.take<T>(n * rank);
    ldu = m;
    ldv = n;
  }
  const auto settings = make_settings(lib.create_gesvdj_info, lib.destroy_gesvdj_info);
  calls.solve<T>(lib.gesvdj, lib.gesvdj_size,
                 std::tuple{jobz, economy, m, n, a, lda, s, u, ldu, v, ldv}, settings.get());
}

template <class T>
void call_routine(VendorCalls& calls, const Libraries<T>& lib) {
  switch (calls.form.routine) {
    case Routine::gemm:
      return gemm(calls, lib);
    case Routine::gemv:
      return spread(lib.gemv, calls.blas(),
                    calls.arguments<Op, int, int, const T*, T*, int, T*, int, const T*, T*, int>());
    case Routine::axpy:
      return spread(lib.axpy, calls.blas(), calls.arguments<int, const T*, T*, int, T*, int>());
    case Routine::dot:
      return reduce<T>(calls, lib, lib.dot, calls.arguments<int, T*, int, T*, int>());
    case Routine::dotc:
      return reduce<T>(calls, lib, lib.dotc, calls.arguments<int, T*, int, T*, int>());
    case Routine::nrm2:
      return reduce<Real<T>>(calls, lib, lib.nrm2, calls.arguments<int, T*, int>());
    case Routine::trsm:
      return trsm(calls, lib);
    case Routine::syrk:
      return spread(lib.syrk, calls.blas(),
                    calls.arguments<Uplo, Op, int, int, const T*, T*, int, const T*, T*, int>());
    case Routine::herk:
      return spread(
          lib.herk, calls.blas(),
          calls.arguments<Uplo, Op, int, int, const Real<T>*, T*, int, const Real<T>*, T*, int>());
    case Routine::potrf:
      return potrf(calls, lib);
    case Routine::potrs:
    case Routine::posv:
      return potrs(calls, lib);
    case Routine::getrf:
      return getrf(calls, lib);
    case Routine::getrs:
      return getrs(calls, lib);
    case Routine::gesv:
      return gesv(calls, lib);
    case Routine::getri:
      return getri(calls, lib);
    case Routine::geqrf:
      return factor_qr(calls, lib, calls.arguments<int, int, T*, int, T*>());
    case Routine::ormqr:
      return calls.solve<T>(lib.ormqr, lib.ormqr_size,
                            calls.arguments<Side, Op, int, int, int, T*, int, T*, T*, int>());
    case Routine::gels:
      return gels(calls, lib);
    case Routine::syevd:
    case Routine::syevj:
      return syev(calls, lib);
    case Routine::gesvdj:
      return gesvdj(calls, lib);
  }
}

class CudaProvider final : public Provider {
 public:
  void prepare(LibraryStream& stream) const override {
    stream.handle(backend::Library::blas);
    stream.handle(backend::Library::solver);
  }

  // cuBLAS cannot see the addresses in a list, and takes them to be aligned as their columns are.
  [[nodiscard]] bool can_merge(const Call& call) const override {
    constexpr Address kWidestLoad = 16;
    if (call.form.routine != Routine::gemm) return true;
    const std::span<const Argument> arguments = call.form.arguments();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].type != Argument::Type::operand) continue;
      const Address alignment =
          std::gcd(arguments[i + 1].word * call.form.element_bytes(), kWidestLoad);
      if ((address_of(call.first.operands[arguments[i].word]) & (alignment - 1)) != 0) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t most_at_once(const Batch& batch) const override {
    if (batch.form.is_empty) return SIZE_MAX;
    const auto [first, second] = batch.form.integers<2>();
    switch (batch.form.routine) {
      case Routine::getrf:
        return first == second && gains_from_batch(batch, first, first) ? SIZE_MAX : 1;
      case Routine::gesv:
        return gains_from_batch(batch, first, first) ? SIZE_MAX : 1;
      case Routine::getrs:
      case Routine::potrs:
        return gains_from_batch(batch, second, second) ? SIZE_MAX : 1;
      case Routine::gels:
        return suits_batched_gels(batch) ? SIZE_MAX : 1;
      case Routine::syevd:
        return doubles_.syev_batched ? most_in_batched_syev(batch) : 1;
      default:
        return SIZE_MAX;
    }
  }

  [[nodiscard]] std::size_t workspace_bytes(const Job& job, std::size_t count) const override {
    using backend::aligned;
    const Form& form = job.batch.form;
    if (form.is_empty || (form.routine == Routine::gemm && job.batch.strides)) return 0;
    const auto operands = static_cast<std::size_t>(
        std::ranges::count_if(form.operands, [](const Operand& each) { return each.bytes > 0; }));
    std::size_t bytes = aligned(count * operands * kPointerBytes) + aligned(count * sizeof(int));
    const auto add_other_triangles = [&](std::size_t n) {
      bytes += aligned(count * n * n * form.element_bytes());
    };
    if (form.routine == Routine::potrf || form.routine == Routine::posv) {
      const auto [uplo, n] = form.integers<2>();
      if (uplo != 'L') add_other_triangles(static_cast<std::size_t>(n));
    } else if (form.routine >= Routine::getrf && form.routine <= Routine::gesv) {
      bytes += aligned(count * form.operands[1].bytes) + aligned(count * sizeof(unsigned));
    } else if (form.routine == Routine::syevd && doubles_.syev_batched) {
      const auto [jobz, uplo, n] = form.integers<3>();
      if (jobz != 'V') add_other_triangles(static_cast<std::size_t>(n));
      VendorCalls calls(kernels_, job);
      const auto size = [&, &routine = *doubles_.syev_batched](const auto& lib) {
        return batched_syev(calls, lib, routine, static_cast<int>(count), SyevGoal::size_only);
      };
      bytes += aligned(with_libraries(form, size));
    }
    return bytes;
  }

  // test/bench/vendor_blocking.cu measures which calls block.
  [[nodiscard]] bool returns_at_once(const Batch& batch) const override {
    const Routine routine = batch.form.routine;
    constexpr std::array kFewLaunches{Routine::gemm, Routine::gemv, Routine::axpy, Routine::dot,
                                      Routine::dotc, Routine::nrm2, Routine::syrk, Routine::herk};
    return std::ranges::count(kFewLaunches, routine) > 0 ||
           (routine == Routine::gels && batch.size() > 1 && suits_batched_gels(batch));
  }

  void issue(const Job& job) const override {
    VendorCalls calls(kernels_, job);
    const Form& form = job.batch.form;
    if (!form.is_empty) {
      with_libraries(form, [&](const auto& lib) { call_routine(calls, lib); });
    } else if (form.has_number_as_result()) {
      calls.queue().submit(backend::Fill{calls.scalar_result(), std::byte{0}, form.result_bytes()});
    }
    if (form.result == Result::info) calls.report_infos();
  }

 private:
  template <class Use>
  std::invoke_result_t<Use, const Libraries<float>&> with_libraries(const Form& form,
                                                                    const Use& use) const {
    switch (form.precision) {
      case Precision::s:
        return use(floats_);
      case Precision::d:
        return use(doubles_);
      case Precision::c:
        return use(complex_floats_);
      default:
        return use(complex_doubles_);
    }
  }

  // cuBLAS's batched solvers are made for small problems, so a few large ones are quicker one by
  // one. The limit was measured for gels.
  static bool gains_from_batch(const Batch& batch, int m, int n) {
    constexpr std::size_t kElementsPerProblemSaved = 4096;
    return static_cast<std::size_t>(std::int64_t{m} * n) <= kElementsPerProblemSaved * batch.size();
  }

  static bool suits_batched_gels(const Batch& batch) {
    const auto [trans, m, n] = batch.form.integers<3>();
    return trans == 'N' && m >= n && n > 0 && gains_from_batch(batch, m, n);
  }

  // The batched syev takes no strides. It fails from 65536 problems on in CUDA 13.0, and is said to
  // from half of that in other releases.
  static std::size_t most_in_batched_syev(const Batch& batch) {
    constexpr std::size_t kMostProblems = 16384;
    const Form& form = batch.form;
    const std::size_t elements = form.all_arguments[2].word * form.all_arguments[4].word;
    const bool is_packed = batch.strides &&
                           batch.strides->bytes[0] == elements * form.element_bytes() &&
                           batch.strides->bytes[1] == form.operands[1].bytes;
    return is_packed ? std::clamp<std::size_t>(INT32_MAX / elements, 1, kMostProblems) : 1;
  }

  const Libraries<float> floats_{};
  const Libraries<double> doubles_{};
  const Libraries<cuComplex> complex_floats_{};
  const Libraries<cuDoubleComplex> complex_doubles_{};
  const Kernels kernels_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Provider> load_cuda_provider(Device& device) {
  // cuSOLVER brings the cuBLAS of its own release, which is then preferred.
  backend::cuda::load_library(backend::Library::solver);
  std::unique_ptr<Provider> provider;
  device.backend().while_current([&] { provider = std::make_unique<cuda::CudaProvider>(); });
  return provider;
}

}  // namespace sluice::linalg
