#include <numeric>

#include "linalg/cuda/least_squares.h"
#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg {
namespace cuda {
namespace {

/// Where LAPACK leaves alone the triangle that `uplo` does not name, cuSOLVER may work in it.
template <class Work>
void keeping_other_triangle(VendorCalls& calls, const Matrices& matrices, int uplo,
                            const Work& work) {
  MoveTriangle move{
      .matrices = matrices,
      .is_upper = uplo == 'L',
      .stash = calls.take_elements(matrices.count * matrices.columns * matrices.columns)};
  calls.launch(move);
  work();
  move.restores = true;
  calls.launch(move);
}

void gemm(VendorCalls& calls) {
  const std::size_t count = calls.batch.size();
  if (count == 1) {
    calls.blas(calls.lib.gemm, calls.arguments());
  } else if (calls.batch.strides) {
    calls.blas(calls.lib.gemm_strided, {calls.strided_arguments(), count});
  } else {
    calls.blas(calls.lib.gemm_batched, {calls.listed_arguments(), count});
  }
}

// With its result in host memory, cuBLAS would wait for it.
void reduce(VendorCalls& calls, const Entry& routine) {
  const auto set_mode = [&](int on_device) { calls.blas(calls.lib.set_pointer_mode, on_device); };
  set_mode(1);
  try {
    calls.blas(routine, {calls.arguments(), calls.scalar_place()});
  } catch (const Error&) {
    set_mode(0);
    throw;
  }
  set_mode(0);
}

void trsm(const VendorCalls& calls) {
  const auto [side, uplo, trans, diag, m, n, alpha, a_index, lda, b_index, ldb] =
      calls.form.integers<11>();
  if (calls.form.is_zero_scalar(6)) {  // Unlike BLAS, cuBLAS would let NaN through.
    calls.clear({calls.batch.first.operands[1], ldb}, m, n);
  } else {
    calls.blas(calls.lib.trsm, calls.arguments());
  }
}

void potrf(VendorCalls& calls) {
  const auto [uplo, n] = calls.form.integers<2>();
  const std::size_t count = calls.batch.size();
  if (count == 1) {
    calls.solve(calls.lib.potrf, calls.arguments());
  } else {
    const Words words{calls.listed_arguments(), calls.infos(), count};
    const auto factor = [&] { calls.solver(calls.lib.potrf_batched, words); };
    uplo == 'L' ? factor() : keeping_other_triangle(calls, calls.matrices(2, n), uplo, factor);
  }
  // Most of cuSOLVER's forms go on past a NaN.
  calls.launch(SearchDiagonal{.matrices = calls.matrices(2, n),
                              .sought = SearchDiagonal::For::not_a_number,
                              .infos = calls.infos()});
}

void getrf(VendorCalls& calls) {
  const Words words = calls.arguments();
  const auto matrix = words.all().first(4);
  const auto length =
      static_cast<std::size_t>(calls.workspace_length(calls.lib.getrf.size, matrix));
  const auto [m, n, a_index, lda] = calls.form.integers<4>();
  // cuSOLVER can lose a NaN, and return finite factors.
  CarryNan carry{.matrix = calls.batch.first.operands[0],
                 .rows = static_cast<std::size_t>(m),
                 .columns = static_cast<std::size_t>(n),
                 .leading = static_cast<std::size_t>(lda),
                 .is_single = calls.form.is_single(),
                 .first_column = reinterpret_cast<unsigned*>(calls.take_bytes(sizeof(unsigned)))};
  std::byte* const workspace = calls.take_elements(length);
  calls.queue().submit(backend::Fill{carry.first_column, std::byte{0xff}, sizeof(unsigned)});
  calls.launch(carry);
  calls.solver(calls.lib.getrf.run, {matrix, workspace, words.all().back(), calls.infos()});
  carry.restores = true;
  calls.launch(carry);
}

void gels(VendorCalls& calls) {
  if (calls.batch.size() == 1) {
    solve_least_squares(calls);
    return;
  }
  int bad_argument = 0;
  calls.blas(calls.lib.gels_batched,
             {calls.listed_arguments(), &bad_argument, calls.infos(), calls.batch.size()});
}

/// cuSOLVER's batched syev, for the first problems of a batch.
class BatchedSyev {
 public:
  BatchedSyev(VendorCalls& calls, const Libraries::Sized& routine, std::size_t count)
      : calls_(calls),
        routine_(routine),
        count_(count),
        settings_(calls.make(calls.lib.general_settings)) {
    const auto [jobz, uplo, n, a_index, lda] = calls.form.integers<5>();
    const int type = calls.form.is_single() ? 0 : 1;  // CUDA_R_32F or CUDA_R_64F
    const auto& operands = calls.batch.first.operands;
    problems_ = {settings_.get(), code_of(jobz), code_of(uplo), n,           type,
                 operands[0],     lda,           type,          operands[1], type};
    calls.solver(routine.size, {problems_, &device_bytes_, &host_bytes_, count});
  }

  [[nodiscard]] std::size_t device_bytes() const { return device_bytes_; }

  void solve() const {
    calls_.solver(routine_.run,
                  {problems_, calls_.take_bytes(device_bytes_), device_bytes_,
                   calls_.take_pinned(host_bytes_), host_bytes_, calls_.infos(), count_});
  }

 private:
  VendorCalls& calls_;
  const Libraries::Sized& routine_;
  const std::size_t count_;
  const VendorCalls::Settings settings_;
  Words problems_;
  std::size_t device_bytes_ = 0;
  std::size_t host_bytes_ = 0;
};

void syev(VendorCalls& calls) {
  const auto [jobz, uplo, n] = calls.form.integers<3>();
  const auto solve = [&] {
    if (calls.batch.size() > 1 && calls.lib.syev_batched) {
      BatchedSyev(calls, *calls.lib.syev_batched, calls.batch.size()).solve();
    } else if (calls.form.routine == Routine::syevd) {
      calls.solve(calls.lib.syevd, calls.arguments());
    } else {
      calls.solve(calls.lib.syevj, calls.arguments(), SIZE_MAX,
                  calls.make(calls.lib.syevj_settings));
    }
  };
  jobz == 'V' ? solve() : keeping_other_triangle(calls, calls.matrices(3, n), uplo, solve);
}

void gesvdj(VendorCalls& calls) {
  const auto [jobz, m, n] = calls.form.integers<3>();
  const Words words = calls.arguments();
  Words all{code_of(jobz), jobz == 'A' ? 0 : 1};
  if (jobz == 'N') {  // cuSOLVER wants room for the vectors all the same.
    all.add(words.all().subspan(1, 5));
    for (const int rows : {m, n}) {
      all.add({calls.take_elements(static_cast<std::size_t>(std::int64_t{rows} * std::min(m, n))),
               rows});
    }
  } else {
    all.add(words.all().subspan(1));
  }
  calls.solve(calls.lib.gesvdj, all, SIZE_MAX, calls.make(calls.lib.gesvdj_settings));
}

void call_routine(VendorCalls& calls) {
  const Libraries& lib = calls.lib;
  switch (calls.form.routine) {
    case Routine::gemm:
      return gemm(calls);
    case Routine::gemv:
      return calls.blas(lib.gemv, calls.arguments());
    case Routine::axpy:
      return calls.blas(lib.axpy, calls.arguments());
    case Routine::dot:
      return reduce(calls, lib.dot);
    case Routine::nrm2:
      return reduce(calls, lib.nrm2);
    case Routine::trsm:
      return trsm(calls);
    case Routine::syrk:
      return calls.blas(lib.syrk, calls.arguments());
    case Routine::potrf:
      return potrf(calls);
    case Routine::potrs:
      return calls.solver(lib.potrs, {calls.arguments(), calls.infos()});
    case Routine::getrf:
      return getrf(calls);
    case Routine::getrs:
      return calls.solver(lib.getrs, {calls.arguments(), calls.infos()});
    case Routine::geqrf:
      return calls.solve(lib.geqrf, calls.arguments(), 4);
    case Routine::ormqr:
      return calls.solve(lib.ormqr, calls.arguments());
    case Routine::gels:
      return gels(calls);
    case Routine::syevd:
    case Routine::syevj:
      return syev(calls);
    case Routine::gesvdj:
      return gesvdj(calls);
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
          std::gcd(arguments[i + 1].word * call.form.element_bytes, kWidestLoad);
      if ((address_of(call.first.operands[arguments[i].word]) & (alignment - 1)) != 0) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t most_at_once(const Batch& batch) const override {
    if (batch.form.is_empty) return SIZE_MAX;
    if (batch.form.routine == Routine::gels) return suits_batched_gels(batch) ? SIZE_MAX : 1;
    if (batch.form.routine == Routine::syevd)
      return libraries_.syev_batched ? most_in_batched_syev(batch) : 1;
    return SIZE_MAX;
  }

  [[nodiscard]] std::size_t workspace_bytes(const Job& job, std::size_t count) const override {
    using backend::aligned;
    const Form& form = job.batch.form;
    if (form.is_empty || (form.routine == Routine::gemm && job.batch.strides)) return 0;
    const auto operands = static_cast<std::size_t>(
        std::ranges::count_if(form.operands, [](const Operand& each) { return each.bytes > 0; }));
    std::size_t bytes = aligned(count * operands * kPointerBytes) + aligned(count * sizeof(int));
    const auto add_other_triangles = [&](std::size_t n) {
      bytes += aligned(count * n * n * form.element_bytes);
    };
    if (form.routine == Routine::potrf) {
      const auto [uplo, n] = form.integers<2>();
      if (uplo != 'L') add_other_triangles(static_cast<std::size_t>(n));
    } else if (form.routine == Routine::syevd && libraries_.syev_batched) {
      const auto [jobz, uplo, n] = form.integers<3>();
      if (jobz != 'V') add_other_triangles(static_cast<std::size_t>(n));
      VendorCalls calls(libraries_, kernels_, job);
      bytes += aligned(BatchedSyev(calls, *libraries_.syev_batched, count).device_bytes());
    }
    return bytes;
  }

  // docs/linalg.md has the measurements.
  [[nodiscard]] bool returns_at_once(const Batch& batch) const override {
    const Routine routine = batch.form.routine;
    constexpr std::array kFewLaunches{Routine::gemm, Routine::gemv, Routine::axpy,
                                      Routine::dot,  Routine::nrm2, Routine::syrk};
    return std::ranges::count(kFewLaunches, routine) > 0 ||
           (routine == Routine::gels && batch.size() > 1 && suits_batched_gels(batch));
  }

  void issue(const Job& job) const override {
    VendorCalls calls(libraries_, kernels_, job);
    const Form& form = job.batch.form;
    if (!form.is_empty) {
      call_routine(calls);
    } else if (form.result == Result::scalar) {
      calls.queue().submit(backend::Fill{calls.scalar_place(), std::byte{0}, form.element_bytes});
    }
    if (form.result == Result::info) calls.report_infos();
  }

 private:
  // It gives each problem one team, so large ones are quicker one by one unless they are many.
  static bool suits_batched_gels(const Batch& batch) {
    constexpr std::size_t kElementsPerProblemSaved = 4096;
    const auto [trans, m, n] = batch.form.integers<3>();
    return trans == 'N' && m >= n && n > 0 &&
           static_cast<std::size_t>(std::int64_t{m} * n) <= kElementsPerProblemSaved * batch.size();
  }

  // It takes no strides. CUDA 13.0's fails from 65536 problems on, and others are said to from half
  // of that.
  static std::size_t most_in_batched_syev(const Batch& batch) {
    constexpr std::size_t kMostProblems = 16384;
    const std::size_t values = batch.form.all_arguments[2].word;
    const std::size_t elements = values * batch.form.all_arguments[4].word;
    const std::size_t bytes = batch.form.element_bytes;
    const bool is_packed = batch.strides && batch.strides->bytes[0] == elements * bytes &&
                           batch.strides->bytes[1] == values * bytes;
    return is_packed ? std::clamp<std::size_t>(INT32_MAX / elements, 1, kMostProblems) : 1;
  }

  const Libraries libraries_{};
  const Kernels kernels_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Provider> load_cuda_provider(Device& device) {
  // It brings the cuBLAS of its own release, which is then preferred.
  backend::cuda::load_library(backend::Library::solver);
  std::unique_ptr<Provider> provider;
  device.backend().while_current([&] { provider = std::make_unique<cuda::CudaProvider>(); });
  return provider;
}

}  // namespace sluice::linalg
