#pragma once

#include <string_view>

#include "linalg/call.h"

namespace sluice::linalg {

/// The further arguments of a strided-batched routine.
struct Repetition {
  int count = 0;
  std::array<std::ptrdiff_t, kMostOperands> strides{};  // In elements, for each operand.
};

/// What the program has called, apart from the arguments that LAPACK puts before the workspace.
struct Request {
  const char* name;
  Routine routine;
  Precision precision;
  void* result;
  std::optional<Repetition> repetition = std::nullopt;
};

/// Makes a Call of a list of arguments. Each function takes the next of them, and throws an Error
/// whose cause is bad_argument, and which names the argument, if that is not allowed.
class Reader {
 public:
  enum class Access { read, written };
  /// Some arguments are real in a complex routine too.
  enum class Number { element, real };

  Reader(const Request& request, std::span<const Word> words, Call& call);

  /// One of `letters`, in either case. Returns it in upper case.
  char option(const char* name, std::string_view letters);
  /// Whether the option says to transpose. A real routine takes 'N', 'T' and 'C'.
  bool transposes(const char* name, std::string_view complex_letters = "NTC");
  int size(const char* name);
  /// Returns whether it is zero.
  bool scalar(Number number = Number::element);
  /// The last size and the factor of a sum of products. BLAS skips the sum if the factor is zero,
  /// even over NaN, which some libraries do only if the size is.
  int terms_and_factor(const char* name, Number number = Number::element);

  /// Reads a matrix and its leading dimension.
  void matrix(const char* name, Access access, int rows, int columns);
  /// Reads a vector and its increment.
  void spaced_vector(const char* name, Access access, int length);
  void vector(const char* name, Access access, int length, Number number = Number::element);
  void pivots(Access access, int length);

  /// Of the vector that was read last.
  void refuse_zero_increment() const;
  void ignore_direction();

  void nothing_to_do_if(bool is_empty) { form_.is_empty = is_empty; }
  void small_if(bool is_small) { form_.is_small = is_small; }

  /// Checks the addresses, which matter only if there is something to do.
  void finish(Result result);

 private:
  [[nodiscard]] std::size_t bytes_of(Number number) const;
  Word take(Argument::Type type);
  Argument& last() const { return form_.all_arguments[form_.argument_count - 1U]; }
  void operand(const char* name, Access access, std::size_t element_bytes);
  void set_extent(std::size_t elements, std::size_t adjacent);
  void read_repetition(const Repetition& repetition);

  const Request& request_;
  const std::span<const Word> words_;
  Call& call_;
  Form& form_;
  std::size_t operand_count_ = 0;
  std::size_t scalar_count_ = 0;
  std::array<std::size_t, kMostOperands> adjacent_elements_{};
};

}  // namespace sluice::linalg
