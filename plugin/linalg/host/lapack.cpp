#include "linalg/host/lapack.h"

#include <cmath>
#include <limits>

#include "support/address.h"

namespace sluice::linalg::host {
namespace {

// By Routine. LAPACK has no Jacobi method for eigenproblems or the SVD in general.
constexpr std::array kSymbols{"gemm",  "gemv",  "axpy",  "dot",   "nrm2",  "trsm",
                              "syrk",  "potrf", "potrs", "getrf", "getrs", "geqrf",
                              "ormqr", "gels",  "syevd", "syev",  "gesvd"};
static_assert(kSymbols.size() == static_cast<std::size_t>(Routine::gesvdj) + 1);

constexpr std::int64_t kBlock = 32;  // Of the factorisations, as LAPACK's ilaenv has it.

SharedLibrary load() {
  try {
    return SharedLibrary({"libopenblas.so.0", "liblapack.so.3"});
  } catch (const Error& error) {
    throw Error("linear algebra on the host device needs OpenBLAS or LAPACK: ", error.what());
  }
}

/// For applying reflectors to so many rows or columns: in blocks, if there are over
/// `most_unblocked`.
std::int64_t reflector_elements(std::int64_t width, std::int64_t reflectors,
                                std::int64_t most_unblocked = kBlock) {
  constexpr std::int64_t kTriangularFactor = std::int64_t{65} * 64;
  return reflectors > most_unblocked ? (width * kBlock) + kTriangularFactor : width;
}

std::int64_t gesvd_elements(const Form& form) {
  const auto [jobz, m, n, a_index, lda] = form.integers<5>();
  if (jobz == 'N') return 0;
  const std::int64_t rank = std::min(m, n);
  const std::int64_t length = std::max(m, n);
  if (length < rank * 8 / 5) return (3 * rank) + length;
  // It works on a square factor, and spreads that out like the matrix if there seems to be room.
  const std::int64_t for_blocks = rank * (3 + (2 * kBlock));
  const std::int64_t spread = (rank * lda) + for_blocks;
  if (spread > INT32_MAX && static_cast<std::int32_t>(spread) <= (rank * rank) + for_blocks)
    return spread;
  return std::max((3 * rank) + length, rank * (rank + 5));
}

/// How much workspace the routine is sure to use. LAPACK works that out in 32 bits, both to answer
/// a query and to check what it is given, and so would run past the end of a wrapped size.
std::int64_t least_workspace(const Form& form) {
  switch (form.routine) {
    case Routine::geqrf: {
      const auto [m, n] = form.integers<2>();
      return reflector_elements(n, std::min(m, n), 4 * kBlock);
    }
    case Routine::ormqr: {
      const auto [side, trans, m, n, k] = form.integers<5>();
      return reflector_elements(side == 'L' ? n : m, k);
    }
    case Routine::gels: {
      const auto [trans, m, n, nrhs] = form.integers<4>();
      const int rank = std::min(m, n);
      return rank + reflector_elements(std::max(rank, nrhs), rank);
    }
    case Routine::syevd: {
      const auto [jobz, uplo, order] = form.integers<3>();
      const std::int64_t n = order;
      return jobz == 'V' ? 1 + (2 * n * (n + 3)) : 0;
    }
    case Routine::gesvdj:
      return gesvd_elements(form);
    default:
      return 0;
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

}  // namespace

/// Fortran takes every argument by address, so the call's own list serves. Without a workspace, a
/// routine that needs one only adds up its size.
template <class T>
class Lapack::Solver {
 public:
  Solver(const Lapack& lapack, const Form& form, const Problem& problem, std::byte* workspace)
      : form_(form),
        workspace_(workspace),
        function_(
            lapack.functions_[static_cast<std::size_t>(form.routine)][form.is_single() ? 0 : 1]) {
    for (const Argument& argument : form.arguments()) {
      const bool is_operand = argument.type == Argument::Type::operand;
      words_.push_back(is_operand ? static_cast<void*>(problem.operands[argument.word])
                                  : const_cast<Word*>(&argument.word));
      if (argument.type == Argument::Type::letter) ++letters_;
    }
  }

  std::size_t workspace_bytes() {
    solve_with_info();
    return workspace_used_;
  }

  void solve(void* result) {
    if (form_.result == Result::none) {
      call({});
    } else if (form_.result == Result::scalar) {
      words_.resize(5);
      const auto function = reinterpret_cast<T (*)(void*, void*, void*, void*, void*)>(function_);
      *static_cast<T*>(result) = call_unchecked(function);
    } else {
      solve_with_info();
      *static_cast<int*>(result) = info_;
    }
  }

 private:
  // nrm2 takes fewer arguments, and never notices the rest.
  template <class Function>
  __attribute__((no_sanitize("undefined"))) T call_unchecked(Function function) {
    return function(words_[0], words_[1], words_[2], words_[3], words_[4]);
  }

  void solve_with_info() {
    switch (form_.routine) {
      case Routine::potrf:
        potrf();
        break;
      case Routine::geqrf:
      case Routine::gels:
        call_with_workspace();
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
  void potrf() {
    const auto [uplo, n] = form_.integers<2>();
    call({&info_});
    const Matrix<T> a = matrix(2);
    for (int i = 0; i < n && info_ == 0; ++i) {
      if (std::isnan(a(i, i))) info_ = i + 1;
    }
  }

  // LAPACK changes the reflectors for a while, and another queue may be reading them.
  void ormqr() {
    constexpr std::size_t kA = 5;
    const auto [side, trans, m, n, k] = form_.integers<kA>();
    int order = side == 'L' ? m : n;
    const Matrix<T> a = matrix(kA);
    const Matrix<T> own{take<T>(std::int64_t{order} * k), order};
    for (int column = 0; column < k && has_workspace(); ++column)
      std::copy_n(&a(0, column), order, &own(0, column));
    words_[kA] = own.data;
    words_[kA + 1] = &order;
    call_with_workspace();
  }

  void syev() {
    const auto [jobz, uplo, n] = form_.integers<3>();
    if (refuses_input(matrix(3), n, n, static_cast<char>(uplo))) return;
    call_with_workspace(form_.routine == Routine::syevd);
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
    words_.insert(words_.begin(), words_.front());  // It has a job for each side.
    ++letters_;
    call_with_workspace();
    for (int column = 0; column < vectors && has_workspace(); ++column) {
      for (int row = 0; row < n; ++row) v(row, column) = transposed(column, row);
    }
  }

  /// On such input the iterations fail, or stop the process with a complaint about an argument of
  /// some inner routine. Both problems have their values as the sixth argument.
  bool refuses_input(Matrix<T> a, int rows, int columns, char part) {
    for (int column = 0; column < columns && info_ == 0 && has_workspace(); ++column) {
      const T* const begin = &a(part == 'L' ? column : 0, column);
      const T* const end = &a(0, column) + (part == 'U' ? column + 1 : rows);
      if (!std::all_of(begin, end, [](T value) { return std::isfinite(value); })) info_ = 1;
    }
    if (info_ == 0) return false;
    std::fill_n(static_cast<T*>(words_[5]), std::min(rows, columns),
                std::numeric_limits<T>::quiet_NaN());
    return true;
  }

  void call_with_workspace(bool has_integers = false) {
    T real_size = 0;
    int integer_size = 0;
    T* reals = &real_size;
    int* integers = &integer_size;
    int real_count = -1;
    int integer_count = -1;
    const auto attempt = [&] {
      has_integers ? call({reals, &real_count, integers, &integer_count, &info_})
                   : call({reals, &real_count, &info_});
    };
    const std::int64_t least = least_workspace(form_);
    if (least > INT32_MAX)
      throw Error("the problem is too large, as LAPACK's workspace would have over 2^31 elements");
    attempt();  // Only asks for the sizes. A float may have rounded the first down.
    const double wanted = std::nextafter(real_size, std::numeric_limits<T>::max());
    real_count = static_cast<int>(std::clamp<double>(
        wanted, static_cast<double>(std::max<std::int64_t>(least, 1)), INT32_MAX));
    integer_count = integer_size;
    reals = take<T>(real_count);
    integers = take<int>(integer_count);
    if (has_workspace()) attempt();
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

  const Form& form_;
  std::byte* const workspace_;
  std::size_t workspace_used_ = 0;
  const AnyFunction function_;
  std::vector<void*> words_;
  std::size_t letters_ = 0;
  int info_ = 0;
};

Lapack::Lapack() : library_(load()) {
  for (const char* symbol : kSymbols)
    functions_.push_back(
        {library_[concat('s', symbol, '_').c_str()], library_[concat('d', symbol, '_').c_str()]});
}

std::size_t Lapack::workspace_bytes(const Form& form) const {
  if (form.routine < Routine::geqrf || form.is_empty) return 0;
  return form.is_single() ? Solver<float>(*this, form, {}, nullptr).workspace_bytes()
                          : Solver<double>(*this, form, {}, nullptr).workspace_bytes();
}

void Lapack::solve(const Form& form, const Problem& problem, std::byte* workspace,
                   void* result) const {
  if (form.is_single()) {
    Solver<float>(*this, form, problem, workspace).solve(result);
  } else {
    Solver<double>(*this, form, problem, workspace).solve(result);
  }
}

}  // namespace sluice::linalg::host
