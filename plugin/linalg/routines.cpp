// The one description of each routine: its arguments, what they must satisfy, and what it touches.
// Checking, merging and the providers' argument lists all follow from it.
#include "linalg/routines.h"

#include <algorithm>

#include "support/error.h"

namespace sluice::linalg {
namespace {

using enum Reader::Access;
using Number = Reader::Number;

// Up to about these sizes, an H100 takes no longer for a batch of two than for two calls.
constexpr int kLargestSmallSide = 128;
constexpr std::int64_t kLargestSmallLeastSquares = 8192;
// Low on purpose: where a batch of these routines stops paying has not been measured.
constexpr int kLargestSmallSystem = 32;
constexpr std::int64_t kLargestSmallQr = 2048;
// A batch of 16 eigenproblems of order 500 is still quicker than 16 calls; see docs/performance.md.
constexpr int kLargestSmallEigenproblem = 512;

void gemm(Reader& in) {
  const bool transa = in.transposes("transa");
  const bool transb = in.transposes("transb");
  const int m = in.size("m");
  const int n = in.size("n");
  const int k = in.terms_and_factor("k");
  in.matrix("a", read, transa ? k : m, transa ? m : k);
  in.matrix("b", read, transb ? n : k, transb ? k : n);
  in.scalar();
  in.matrix("c", written, m, n);
  in.nothing_to_do_if(m == 0 || n == 0);
  in.small_if(k > 0 && std::max({m, n, k}) <= kLargestSmallSide);
}

void gemv(Reader& in) {
  const bool trans = in.transposes("trans");
  const int m = in.size("m");
  const int n = in.size("n");
  in.scalar();
  in.matrix("a", read, m, n);
  in.spaced_vector("x", read, trans ? m : n);
  in.refuse_zero_increment();
  in.scalar();
  in.spaced_vector("y", written, trans ? n : m);
  in.nothing_to_do_if(m == 0 || n == 0);
}

void axpy(Reader& in) {
  const int n = in.size("n");
  in.scalar();
  in.spaced_vector("x", read, n);
  in.spaced_vector("y", written, n);
  in.nothing_to_do_if(n == 0);
}

void dot(Reader& in) {
  const int n = in.size("n");
  in.spaced_vector("x", read, n);
  in.spaced_vector("y", read, n);
  in.nothing_to_do_if(n == 0);
}

void nrm2(Reader& in) {
  const int n = in.size("n");
  in.spaced_vector("x", read, n);
  in.refuse_zero_increment();
  in.ignore_direction();  // The libraries would return zero.
  in.nothing_to_do_if(n == 0);
}

void trsm(Reader& in) {
  const bool left = in.option("side", "LR") == 'L';
  in.option("uplo", "LU");
  in.transposes("transa");
  in.option("diag", "NU");
  const int m = in.size("m");
  const int n = in.size("n");
  const bool only_clears = in.scalar();
  in.matrix("a", read, left ? m : n, left ? m : n);
  in.matrix("b", written, m, n);
  in.nothing_to_do_if(m == 0 || n == 0);
  in.small_if(!only_clears && std::max(m, n) <= kLargestSmallSystem);
}

void rank_update(Reader& in, std::string_view complex_letters, Number factors) {
  in.option("uplo", "LU");
  const bool trans = in.transposes("trans", complex_letters);
  const int n = in.size("n");
  const int k = in.terms_and_factor("k", factors);
  in.matrix("a", read, trans ? k : n, trans ? n : k);
  in.scalar(factors);
  in.matrix("c", written, n, n);
  in.nothing_to_do_if(n == 0);
}

void syrk(Reader& in) { rank_update(in, "NT", Number::element); }
void herk(Reader& in) { rank_update(in, "NC", Number::real); }

void potrf(Reader& in) {
  in.option("uplo", "LU");
  const int n = in.size("n");
  in.matrix("a", written, n, n);
  in.nothing_to_do_if(n == 0);
  in.small_if(n <= kLargestSmallSide);
}

void potrs(Reader& in) {
  in.option("uplo", "LU");
  const int n = in.size("n");
  const int nrhs = in.size("nrhs");
  in.matrix("a", read, n, n);
  in.matrix("b", written, n, nrhs);
  in.nothing_to_do_if(n == 0 || nrhs == 0);
  in.small_if(std::max(n, nrhs) <= kLargestSmallSystem);
}

void posv(Reader& in) {
  in.option("uplo", "LU");
  const int n = in.size("n");
  const int nrhs = in.size("nrhs");
  in.matrix("a", written, n, n);
  in.matrix("b", written, n, nrhs);
  in.nothing_to_do_if(n == 0);
  in.small_if(std::max(n, nrhs) <= kLargestSmallSystem);
}

void getrf(Reader& in) {
  const int m = in.size("m");
  const int n = in.size("n");
  in.matrix("a", written, m, n);
  in.pivots(written, std::min(m, n));
  in.nothing_to_do_if(m == 0 || n == 0);
  in.small_if(m == n && n <= kLargestSmallSystem);
}

void getrs(Reader& in) {
  in.transposes("trans");
  const int n = in.size("n");
  const int nrhs = in.size("nrhs");
  in.matrix("a", read, n, n);
  in.pivots(read, n);
  in.matrix("b", written, n, nrhs);
  in.nothing_to_do_if(n == 0 || nrhs == 0);
  in.small_if(std::max(n, nrhs) <= kLargestSmallSystem);
}

void gesv(Reader& in) {
  const int n = in.size("n");
  const int nrhs = in.size("nrhs");
  in.matrix("a", written, n, n);
  in.pivots(written, n);
  in.matrix("b", written, n, nrhs);
  in.nothing_to_do_if(n == 0);
  in.small_if(std::max(n, nrhs) <= kLargestSmallSystem);
}

void getri(Reader& in) {
  const int n = in.size("n");
  in.matrix("a", written, n, n);
  in.pivots(read, n);
  in.nothing_to_do_if(n == 0);
}

void geqrf(Reader& in) {
  const int m = in.size("m");
  const int n = in.size("n");
  in.matrix("a", written, m, n);
  in.vector("tau", written, std::min(m, n));
  in.nothing_to_do_if(m == 0 || n == 0);
  in.small_if(m >= n && std::int64_t{m} * n <= kLargestSmallQr);
}

void ormqr(Reader& in) {
  const bool left = in.option("side", "LR") == 'L';
  in.transposes("trans", "NC");
  const int m = in.size("m");
  const int n = in.size("n");
  const int k = in.size("k");
  const int order = left ? m : n;
  if (k > order) {
    throw Error(Error::Cause::bad_argument, "k is ", k, ", but must be at most ", order);
  }
  in.matrix("a", read, order, k);
  in.vector("tau", read, k);
  in.matrix("c", written, m, n);
  in.nothing_to_do_if(m == 0 || n == 0 || k == 0);
  in.small_if(left && std::int64_t{m} * std::max(n, k) <= kLargestSmallQr);
}

void gels(Reader& in) {
  const bool trans = in.transposes("trans", "NC");
  const int m = in.size("m");
  const int n = in.size("n");
  const int nrhs = in.size("nrhs");
  in.matrix("a", written, m, n);
  in.matrix("b", written, std::max(m, n), nrhs);
  in.nothing_to_do_if(std::max(m, n) == 0 || nrhs == 0);
  in.small_if(!trans && m >= n && n > 0 &&
              std::int64_t{m} * std::max(n, nrhs) <= kLargestSmallLeastSquares);
}

void syev(Reader& in) {
  in.option("jobz", "NV");
  in.option("uplo", "LU");
  const int n = in.size("n");
  in.matrix("a", written, n, n);
  in.vector("w", written, n, Number::real);
  in.nothing_to_do_if(n == 0);
  in.small_if(n <= kLargestSmallEigenproblem);
}

void gesvdj(Reader& in) {
  const char jobz = in.option("jobz", "ASN");
  const int m = in.size("m");
  const int n = in.size("n");
  const int rank = std::min(m, n);
  in.matrix("a", written, m, n);
  in.vector("s", written, rank, Number::real);
  in.matrix("u", written, jobz == 'N' ? 0 : m, jobz == 'A' ? m : rank);
  in.matrix("v", written, jobz == 'N' ? 0 : n, jobz == 'A' ? n : rank);
  in.nothing_to_do_if(rank == 0);
}

struct Description {
  void (*read)(Reader&);
  Result result;
  const char* failure = nullptr;  // What a positive info means.
};

constexpr const char* kIndefinite = "the matrix is not positive definite";
constexpr const char* kSingular = "the matrix is singular";
constexpr const char* kNoConvergence = "the iteration did not converge";

// By Routine.
constexpr auto kDescriptions = std::to_array<Description>({
    {gemm, Result::none},
    {gemv, Result::none},
    {axpy, Result::none},
    {dot, Result::element},
    {dot, Result::element},
    {nrm2, Result::real},
    {trsm, Result::none},
    {syrk, Result::none},
    {herk, Result::none},
    {potrf, Result::info, kIndefinite},
    {potrs, Result::info},
    {posv, Result::info, kIndefinite},
    {getrf, Result::info, kSingular},
    {getrs, Result::info},
    {gesv, Result::info, kSingular},
    {getri, Result::info, kSingular},
    {geqrf, Result::info},
    {ormqr, Result::info},
    {gels, Result::info, "the matrix does not have full rank"},
    {syev, Result::info, kNoConvergence},
    {syev, Result::info, kNoConvergence},
    {gesvdj, Result::info, kNoConvergence},
});
static_assert(kDescriptions.size() == static_cast<std::size_t>(Routine::gesvdj) + 1);

const Description& description_of(Routine routine) {
  return kDescriptions[static_cast<std::size_t>(routine)];
}

}  // namespace

Call read_call(const Request& request, std::span<const Word> words) {
  const Description& description = description_of(request.routine);
  Call call;
  Reader in(request, words, call);
  description.read(in);
  in.finish(description.result);
  return call;
}

Copy read_matrix_copy(const char* name, Precision precision, std::span<const Word> words) {
  const Request request{.name = name, .routine = {}, .precision = precision, .result = nullptr};
  Call call;
  Reader in(request, words, call);
  const int m = in.size("m");
  const int n = in.size("n");
  in.matrix("a", read, m, n);
  in.matrix("b", written, m, n);
  in.finish(Result::none);
  const auto bytes = [&](std::size_t argument) {
    return call.form.all_arguments[argument].word * element_bytes(precision);
  };
  return {.name = name,
          .to = call.first.operands[1],
          .from = call.first.operands[0],
          .shape = {.bytes = bytes(0),
                    .rows = static_cast<std::size_t>(n),
                    .to_pitch = bytes(5),
                    .from_pitch = bytes(3)}};
}

bool can_fail(Routine routine) { return description_of(routine).failure != nullptr; }

std::string explain_failure(Routine routine, int info) {
  return concat(description_of(routine).failure, " (info = ", info, ')');
}

}  // namespace sluice::linalg
