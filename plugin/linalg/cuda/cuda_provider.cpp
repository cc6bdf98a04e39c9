#include <numeric>

#include "linalg/cuda/eigenproblems.h"
#include "linalg/cuda/least_squares.h"
#include "linalg/cuda/linear_systems.h"
#include "linalg/cuda/small_problems.h"
#include "support/address.h"

namespace sluice::linalg {
namespace cuda {
namespace {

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
void trsm(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb] =
      calls.arguments<Side, Uplo, Op, cublasDiagType_t, int, int, const T*, T*, int, T*, int>();
  // With an alpha of zero, cuBLAS would let NaN through, unlike BLAS.
  if (calls.form.is_zero_scalar(6)) return clear(calls, lib, m, n, b, ldb);
  if (calls.count() == 1)
    return lib.trsm(calls.blas(), side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
  lib.trsm_batched(calls.blas(), side, uplo, trans, diag, m, n, alpha, calls.list<T>(0), lda,
                   calls.list<T>(1), ldb, calls.count());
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
      return geqrf(calls, lib);
    case Routine::ormqr:
      return ormqr(calls, lib);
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
    if (batch.form.is_empty || SmallLaunch::plan(batch)) return SIZE_MAX;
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
      case Routine::syevj:
        return doubles_.syev_batched ? most_in_batched_syev(batch) : 1;
      default:
        return SIZE_MAX;
    }
  }

  [[nodiscard]] std::size_t workspace_bytes(const Job& job, std::size_t count) const override {
    using backend::aligned;
    const Form& form = job.batch.form;
    if (form.is_empty || (form.routine == Routine::gemm && job.batch.strides) ||
        SmallLaunch::plan(job.batch))
      return 0;
    const auto operands = static_cast<std::size_t>(
        std::ranges::count_if(form.operands, [](const Operand& each) { return each.bytes > 0; }));
    std::size_t bytes = aligned(count * operands * kPointerBytes) + aligned(count * sizeof(int));
    const auto add_matrices = [&](int n) {
      bytes +=
          aligned(count * static_cast<std::size_t>(std::int64_t{n} * n) * form.element_bytes());
    };
    const std::size_t second_operands = aligned(count * form.operands[1].bytes);
    if (form.routine == Routine::potrf || form.routine == Routine::posv) {
      const auto [uplo, n] = form.integers<2>();
      if (uplo != 'L') add_matrices(n);
    } else if (form.routine >= Routine::getrf && form.routine <= Routine::gesv) {
      bytes += second_operands + aligned(count * sizeof(unsigned));
    } else if ((form.routine == Routine::syevd || form.routine == Routine::syevj) &&
               doubles_.syev_batched) {
      const auto [jobz, uplo, n] = form.integers<3>();
      const bool is_packed = is_packed_for_syev(job.batch);
      if (jobz != 'V' || !is_packed) add_matrices(n);
      if (!is_packed) bytes += second_operands;
      VendorCalls calls(kernels_, job);
      bytes +=
          aligned(with_libraries(form, [&, &routine = *doubles_.syev_batched](const auto& lib) {
            return batched_syev_bytes(calls, lib, routine, static_cast<int>(count));
          }));
    }
    return bytes;
  }

  // test/bench/vendor_blocking.cu measures which calls block.
  [[nodiscard]] bool returns_at_once(const Batch& batch) const override {
    const Routine routine = batch.form.routine;
    constexpr std::array kFewLaunches{Routine::gemm, Routine::gemv, Routine::axpy, Routine::dot,
                                      Routine::dotc, Routine::nrm2, Routine::syrk, Routine::herk};
    return std::ranges::count(kFewLaunches, routine) > 0 || SmallLaunch::plan(batch) ||
           (routine == Routine::gels && batch.size() > 1 && suits_batched_gels(batch));
  }

  void issue(const Job& job) const override {
    VendorCalls calls(kernels_, job);
    if (auto launch = SmallLaunch::plan(job.batch)) return launch->issue(calls);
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

  // The batched syev fails from 65536 problems on in CUDA 13.0, and is said to from half of that in
  // other releases.
  static std::size_t most_in_batched_syev(const Batch& batch) {
    constexpr std::size_t kMostProblems = 16384;
    const auto& arguments = batch.form.all_arguments;
    const std::size_t elements =
        arguments[2].word * arguments[is_packed_for_syev(batch) ? 4 : 2].word;
    return std::clamp<std::size_t>(INT32_MAX / elements, 1, kMostProblems);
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
