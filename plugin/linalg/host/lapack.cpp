#include "linalg/host/lapack.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "linalg/host/workspace.h"
#include "support/address.h"

namespace sluice::linalg::host {
namespace {

/// A routine's names, without the letter of the precision. Null if no such form is called.
struct Names {
  const char* real;
  const char* complex = real;
};

// By Routine. LAPACK has no Jacobi method for eigenproblems or the SVD in general. The drivers posv
// and gesv begin with the factorisation, as OpenBLAS's own gesv omits it if there is no right side.
constexpr auto kSymbols = std::to_array<Names>(
    {{"gemm"},         {"gemv"},  {"axpy"},           {"dot", nullptr},  {nullptr},
     {"nrm2"},         {"trsm"},  {"syrk"},           {nullptr, "herk"}, {"potrf"},
     {"potrs"},        {"potrf"}, {"getrf"},          {"getrs"},         {"getrf"},
     {"getri"},        {"geqrf"}, {"ormqr", "unmqr"}, {"gels"},          {"syevd", "heevd"},
     {"syev", "heev"}, {"gesvd"}});
static_assert(kSymbols.size() == static_cast<std::size_t>(Routine::gesvdj) + 1);

SharedLibrary load() {
  try {
    return SharedLibrary({"libopenblas.so.0", "liblapack.so.3"});
  } catch (const Error& error) {
    throw Error("linear algebra on the host device needs OpenBLAS or LAPACK: ", error.what());
  }
}

template <class T>
struct Matrix {
  T* data;
  int leading;

  T& operator()(int row, int column) const {
    return data[row + (std::ptrdiff_t{column} * leading)];
  }
};

template <class Real>
Real conjugate(Real value) {
  return value;
}

template <class Real>
std::complex<Real> conjugate(std::complex<Real> value) {
  return std::conj(value);
}

}  // namespace

/// Fortran takes every argument by address, so the call's own list serves. Without a workspace, a
/// routine that needs one only adds up its size.
///
/// The complex dot and gemv of OpenBLAS 0.3.21 read one step beyond a vector, and so one column
/// beyond a matrix whose rows LAPACK passes to gemv. They must never get the program's own arrays.
template <class T>
class Lapack::Solver {
  using Real = decltype(std::real(T{}));
  static constexpr bool kIsComplex = !std::is_same_v<T, Real>;

 public:
  Solver(const Lapack& lapack, const Form& form, const Problem& problem, std::byte* workspace)
      : lapack_(lapack), form_(form), workspace_(workspace), function_(function_of(form.routine)) {
    for (const Argument& argument : form.arguments()) {
      const void* address = &argument.word;
      if (argument.type == Argument::Type::operand) address = problem.operands[argument.word];
      if (argument.type == Argument::Type::scalar) address = &form.scalars[argument.word];
      if (argument.type == Argument::Type::letter) ++letters_;
      words_.push_back(const_cast<void*>(address));
    }
  }

  std::size_t workspace_bytes() {
    solve_with_info();
    return workspace_used_ + (kIsComplex ? longest_step_ * sizeof(T) : 0);
  }

  void solve(void* result) {
    if (kIsComplex && form_.routine == Routine::gemv) {
      gemv_on_copy();
    } else if (kIsComplex && form_.result == Result::element) {
      dot_by_loop(result);
    } else if (form_.result == Result::none) {
      call({});
    } else if (form_.result == Result::info) {
      solve_with_info();
      std::memcpy(result, &info_, sizeof(info_));
    } else {
      call_for_real(result);
    }
  }

 private:
  /// Until `provide` gives it memory, its length of -1 makes LAPACK write the length that it wants.
  template <class Element>
  struct Workspace : Immovable {
    Element wanted{};
    Element* data = &wanted;
    int length = -1;
  };

  [[nodiscard]] AnyFunction function_of(Routine routine) const {
    return lapack_
        .functions_[static_cast<std::size_t>(routine)][static_cast<std::size_t>(form_.precision)];
  }

  // nrm2 takes fewer arguments, and never notices the rest.
  __attribute__((no_sanitize("undefined"))) void call_for_real(void* result) {
    words_.resize(5);
    const Real value = reinterpret_cast<Real (*)(void*, void*, void*, void*, void*)>(function_)(
        words_[0], words_[1], words_[2], words_[3], words_[4]);
    std::memcpy(result, &value, sizeof(value));
  }

  /// The vector at that argument, as a matrix of one row.
  [[nodiscard]] Matrix<T> row_vector(std::size_t argument, int length) const {
    const Matrix<T> x = matrix(argument);
    return {x.leading < 0 ? &x(0, 1 - length) : x.data, x.leading};
  }

  void dot_by_loop(void* result) const {
    const auto [n] = form_.integers<1>();
    const Matrix<T> x = row_vector(1, n);
    const Matrix<T> y = row_vector(3, n);
    const bool conjugates = form_.routine == Routine::dotc;
    T sum = 0;
    for (int i = 0; i < n; ++i) sum += (conjugates ? conjugate(x(0, i)) : x(0, i)) * y(0, i);
    std::memcpy(result, &sum, sizeof(sum));
  }

  void gemv_on_copy() {
    constexpr std::size_t kX = 6;
    const auto [trans, m, n] = form_.integers<3>();
    const int length = trans == 'N' ? n : m;
    const Matrix<T> x = row_vector(kX, length);
    std::vector<T> own(static_cast<std::size_t>(length) + 1);
    for (int i = 0; i < length; ++i) own[static_cast<std::size_t>(i)] = x(0, i);
    int increment = 1;
    words_[kX] = own.data();
    words_[kX + 1] = &increment;
    call({});
  }

  enum class Changes { discarded, written_back };

  /// Calls `work` with the matrix at that argument replaced by a copy in the workspace.
  void on_copy(std::size_t argument, int rows, int columns, Changes changes, const auto& work) {
    const Matrix<T> given = matrix(argument);
    Matrix<T> own{take<T>(std::int64_t{rows} * columns), std::max(rows, 1)};
    const auto move = [&](Matrix<T> from, Matrix<T> to) {
      for (int column = 0; column < columns && rows > 0 && has_workspace(); ++column)
        std::copy_n(&from(0, column), rows, &to(0, column));
    };
    longest_step_ = static_cast<std::size_t>(std::max(rows, columns));
    move(given, own);
    words_[argument] = own.data;
    words_[argument + 1] = &own.leading;
    work();
    if (changes == Changes::written_back) move(own, given);
  }

  void on_copy_if_complex(std::size_t argument, int rows, int columns, Changes changes,
                          const auto& work) {
    kIsComplex ? on_copy(argument, rows, columns, changes, work) : work();
  }

  void solve_with_info() {
    switch (form_.routine) {
      case Routine::potrf:
        potrf(2);
        break;
      case Routine::posv:
        potrf(3);
        solve_with_factors(Routine::potrs);
        break;
      case Routine::gesv:
        gesv();
        break;
      case Routine::getri:
      case Routine::geqrf:
        call_with_workspace();
        break;
      case Routine::gels:
        gels();
        break;
      case Routine::ormqr:
        ormqr();
        break;
      case Routine::syevd:
      case Routine::syevj:
        syev();
        break;
      case Routine::gesvdj:
        gesvd();
        break;
      default:
        call({&info_});
    }
  }

  // Unlike LAPACK's own, OpenBLAS's goes on past a NaN.
  void potrf(std::size_t matrix_argument) {
    const auto [uplo, n] = form_.integers<2>();
    call_with_words(function_,
                    std::array<void*, 6>{words_[0], words_[1], words_[matrix_argument],
                                         words_[matrix_argument + 1], &info_, pointer_to(1)});
    const Matrix<T> a = matrix(matrix_argument);
    for (int i = 0; i < n && info_ == 0; ++i) {
      if (std::isnan(std::real(a(i, i)))) info_ = i + 1;
    }
  }

  void gesv() {
    call_with_words(function_, std::array<void*, 6>{words_[0], words_[0], words_[2], words_[3],
                                                    words_[4], &info_});
    char trans = 'N';
    words_.insert(words_.begin(), &trans);
    ++letters_;
    solve_with_factors(Routine::getrs);
  }

  void solve_with_factors(Routine routine) {
    function_ = function_of(routine);
    if (info_ == 0) call({&info_});
  }

  // LAPACK changes the reflectors for a while, and another queue may be reading them.
  void ormqr() {
    const auto [side, trans, m, n, k] = form_.integers<5>();
    on_copy(5, side == 'L' ? m : n, k, Changes::discarded, [this] { call_with_workspace(); });
  }

  void gels() {
    const auto [trans, m, n] = form_.integers<3>();
    on_copy_if_complex(4, m, n, Changes::written_back, [this] { call_with_workspace(); });
  }

  void syev() {
    const auto [jobz, uplo, n] = form_.integers<3>();
    if (refuses_input(matrix(3), n, n, static_cast<char>(uplo))) return;
    const std::int64_t reals = 3 * std::int64_t{n};
    on_copy_if_complex(
        3, n, n, jobz == 'V' ? Changes::written_back : Changes::discarded,
        [this, reals] { form_.routine == Routine::syevd ? syevd() : call_with_workspace(reals); });
  }

  // heevd has a workspace of reals too, which is its largest.
  void syevd() {
    Workspace<T> elements;
    Workspace<Real> reals;
    Workspace<int> integers;
    const auto attempt = [&] {
      if constexpr (kIsComplex) {
        call({elements.data, &elements.length, reals.data, &reals.length, integers.data,
              &integers.length, &info_});
      } else {
        call({reals.data, &reals.length, integers.data, &integers.length, &info_});
      }
    };
    const int least = checked_least_workspace();
    attempt();
    if (kIsComplex) provide(elements);
    provide(reals, least);
    provide(integers);
    if (has_workspace()) attempt();
  }

  void gesvd() {
    constexpr std::size_t kV = 8;
    const auto [jobz, m, n] = form_.integers<3>();
    if (refuses_input(matrix(3), m, n, 'A')) return;
    const Matrix<T> v = matrix(kV);
    const int vectors = jobz == 'N' ? 0 : jobz == 'A' ? n : std::min(m, n);
    Matrix<T> transposed{take<T>(std::int64_t{vectors} * n), std::max(vectors, 1)};
    words_[kV] = transposed.data;
    words_[kV + 1] = &transposed.leading;
    const std::int64_t reals = 5 * std::int64_t{std::min(m, n)};
    on_copy_if_complex(3, m, n, Changes::discarded, [this, reals] {
      words_.insert(words_.begin(), words_.front());  // It has a job for each side.
      ++letters_;
      call_with_workspace(reals);
    });
    for (int column = 0; column < vectors && has_workspace(); ++column) {
      for (int row = 0; row < n; ++row) v(row, column) = conjugate(transposed(column, row));
    }
  }

  /// On such input the iterations fail, or stop the process with a complaint about an argument of
  /// some inner routine. Both problems have their values as the sixth argument.
  bool refuses_input(Matrix<T> a, int rows, int columns, char part) {
    for (int column = 0; column < columns && info_ == 0 && has_workspace(); ++column) {
      const int end = part == 'U' ? column + 1 : rows;
      for (int row = part == 'L' ? column : 0; row < end; ++row) {
        const T value = a(row, column);
        const bool is_real = part != 'A' && row == column;  // As a Hermitian matrix's diagonal is.
        if (!std::isfinite(std::real(value)) || !(is_real || std::isfinite(std::imag(value))))
          info_ = 1;
      }
    }
    if (info_ == 0) return false;
    std::fill_n(static_cast<Real*>(words_[5]), std::min(rows, columns),
                std::numeric_limits<Real>::quiet_NaN());
    return true;
  }

  /// Some complex routines also take a workspace of so many reals, without its length.
  void call_with_workspace(std::int64_t real_count = 0) {
    const int least = checked_least_workspace();
    const bool takes_reals = kIsComplex && real_count > 0;
    Real unused = 0;
    Real* const reals = takes_reals ? take<Real>(real_count) : nullptr;
    Workspace<T> work;
    const auto attempt = [&] {
      takes_reals ? call({work.data, &work.length, has_workspace() ? reals : &unused, &info_})
                  : call({work.data, &work.length, &info_});
    };
    attempt();
    provide(work, least);
    if (has_workspace()) attempt();
  }

  [[nodiscard]] int checked_least_workspace() const {
    const std::int64_t least = least_workspace(form_);
    if (least > INT32_MAX)
      throw Error("the problem is too large, as LAPACK's workspace would have over 2^31 elements");
    return static_cast<int>(least);
  }

  /// Gives a workspace the memory that the routine has asked for.
  template <class Element>
  void provide(Workspace<Element>& work, int least = 1) {
    double wanted = std::real(work.wanted);
    if constexpr (!std::is_same_v<Element, int>) {  // A float may have rounded it down.
      wanted = std::nextafter(std::real(work.wanted), std::numeric_limits<Real>::max());
    }
    work.length = static_cast<int>(std::clamp<double>(wanted, std::max(least, 1), INT32_MAX));
    work.data = take<Element>(work.length);
  }

  [[nodiscard]] bool has_workspace() const { return workspace_ != nullptr; }

  template <class Element>
  Element* take(std::int64_t count) {
    const std::size_t offset = workspace_used_;
    workspace_used_ += backend::aligned(static_cast<std::size_t>(count) * sizeof(Element));
    return has_workspace() ? reinterpret_cast<Element*>(workspace_ + offset) : nullptr;
  }

  void call(std::initializer_list<void*> further) {
    std::vector<void*> all = words_;
    all.insert(all.end(), further);
    all.insert(all.end(), letters_, pointer_to(1));  // The lengths of the strings.
    call_with_words(function_, all);
  }

  [[nodiscard]] Matrix<T> matrix(std::size_t argument) const {
    return {static_cast<T*>(words_[argument]), form_.all_arguments[argument + 1].integer()};
  }

  const Lapack& lapack_;
  const Form& form_;
  std::byte* const workspace_;
  std::size_t workspace_used_ = 0;
  std::size_t longest_step_ = 0;  // How many elements OpenBLAS may read beyond the workspace.
  AnyFunction function_;
  std::vector<void*> words_;
  std::size_t letters_ = 0;
  int info_ = 0;
};

Lapack::Lapack() : library_(load()) {
  const auto find = [&](const char* prefix, const char* name) -> AnyFunction {
    if (name == nullptr) return nullptr;
    return library_[concat(prefix, name, '_').c_str()];
  };
  for (const auto& [real, complex] : kSymbols) {
    const bool is_norm = functions_.size() == static_cast<std::size_t>(Routine::nrm2);
    functions_.push_back({find("s", real), find("d", real), find(is_norm ? "sc" : "c", complex),
                          find(is_norm ? "dz" : "z", complex)});
  }
}

template <class Use>
auto Lapack::with_solver(const Form& form, const Problem& problem, std::byte* workspace,
                         const Use& use) const {
  switch (form.precision) {
    case Precision::s:
      return use(Solver<float>(*this, form, problem, workspace));
    case Precision::d:
      return use(Solver<double>(*this, form, problem, workspace));
    case Precision::c:
      return use(Solver<std::complex<float>>(*this, form, problem, workspace));
    default:
      return use(Solver<std::complex<double>>(*this, form, problem, workspace));
  }
}

std::size_t Lapack::workspace_bytes(const Form& form) const {
  if (form.routine < Routine::getri || form.is_empty) return 0;
  return with_solver(form, {}, nullptr, [](auto solver) { return solver.workspace_bytes(); });
}

void Lapack::solve(const Form& form, const Problem& problem, std::byte* workspace,
                   void* result) const {
  with_solver(form, problem, workspace, [result](auto solver) { solver.solve(result); });
}

}  // namespace sluice::linalg::host
