#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "backend/backend.h"
#include "linalg/precision.h"
#include "linalg/problem_list.h"

/// Queues of BLAS and LAPACK calls.
namespace sluice::linalg {

/// For complex elements, `ormqr` stands for unmqr, and `syevd` and `syevj` for heevd and heevj.
enum class Routine : std::uint8_t {
  gemm,
  gemv,
  axpy,
  dot,
  dotc,
  nrm2,
  trsm,
  syrk,
  herk,
  potrf,
  potrs,
  posv,
  getrf,
  getrs,
  gesv,
  getri,  // LAPACK takes a workspace for this one and the rest.
  geqrf,
  ormqr,
  gels,
  syevd,
  syevj,
  gesvdj,
};

/// An argument, or the address of a scalar one. The value lies at the start of the word, so that
/// both have the same address.
using Word = std::uint64_t;

template <class T>
Word word_of(T value) {
  Word word = 0;
  std::memcpy(&word, static_cast<const void*>(&value), sizeof(T));
  return word;
}

struct Argument {
  enum class Type : std::uint8_t { letter, integer, scalar, operand };

  Word word = 0;  // For a scalar or an operand, its index among those of the call.
  Type type = Type::integer;

  [[nodiscard]] char letter() const { return static_cast<char>(word); }
  [[nodiscard]] int integer() const { return static_cast<int>(word); }
  bool operator==(const Argument&) const = default;
};

inline constexpr std::size_t kMostArguments = 13;
inline constexpr std::size_t kMostScalars = 2;
/// The most calls that one turn of a loop may make, if they are to be merged.
inline constexpr std::size_t kMostCallsInTurn = 4;

/// A factor such as alpha, padded with zeros. A library may load it whole, and so it is aligned.
struct alignas(2 * sizeof(double)) Scalar {
  std::array<Word, 2> words{};

  bool operator==(const Scalar&) const = default;
};

/// A matrix or a vector that a call takes.
struct Operand {
  const char* name = "";
  std::size_t bytes = 0;  // From its first element to its last. Zero if the call does not touch it.
  bool is_written = false;
  std::uint8_t element_bytes = 1;

  bool operator==(const Operand&) const = default;
};

/// What a routine gives back apart from its operands.
enum class Result : std::uint8_t { none, info, element, real };
enum class ResultMemory : std::uint8_t { nowhere, device, host };

/// All of a checked call but its addresses.
struct Form {
  const char* name = "";  // Of the function that the program called.
  Routine routine = Routine::gemm;
  Precision precision = Precision::s;
  Result result = Result::none;
  ResultMemory result_memory = ResultMemory::nowhere;
  bool is_empty = false;  // Nothing is to be done, except that the result is zero.
  bool is_small = false;  // It is worth merging with its like.
  std::uint8_t argument_count = 0;
  std::uint8_t scalar_bytes = 0;
  std::array<Argument, kMostArguments> all_arguments;
  std::array<Operand, kMostOperands> operands;
  std::array<Scalar, kMostScalars> scalars;

  /// In LAPACK's order, up to the workspace.
  [[nodiscard]] std::span<const Argument> arguments() const {
    return {all_arguments.data(), argument_count};
  }

  /// The first few, to be given names by a structured binding. A letter comes as its code.
  template <std::size_t Count>
  [[nodiscard]] std::array<int, Count> integers() const {
    std::array<int, Count> values{};
    for (std::size_t i = 0; i < Count; ++i) values[i] = all_arguments[i].integer();
    return values;
  }

  [[nodiscard]] std::size_t element_bytes() const { return linalg::element_bytes(precision); }
  [[nodiscard]] bool is_zero_scalar(std::size_t argument) const {
    const Word signs = is_single(precision) ? 0x8000'0000'8000'0000 : 0x8000'0000'0000'0000;
    const auto& [low, high] = scalars[all_arguments[argument].word].words;
    return ((low | high) & ~signs) == 0;
  }
  [[nodiscard]] bool has_number_as_result() const {
    return result == Result::element || result == Result::real;
  }
  [[nodiscard]] std::size_t result_bytes() const {
    if (result == Result::real) return real_bytes(precision);
    return result == Result::element ? element_bytes() : sizeof(int);
  }
  bool operator==(const Form&) const = default;
};

/// Problems that lie at even distances, and whose results lie side by side.
struct Strides {
  std::size_t count = 0;
  std::array<std::size_t, kMostOperands> bytes{};
};

struct Call {
  [[nodiscard]] bool has_form_of(const Call& other) const {
    if (reading != 0 && reading == other.reading)
      return form.result_memory == other.form.result_memory;
    return form.name == other.form.name && form == other.form;
  }

  Form form;
  Problem first;
  std::optional<Strides> strides;
  std::uint64_t reading = 0;  // Calls of a queue that got their form from one reading share it.
};

/// Problems of one form, in no order: those of one call, or one each of calls that were merged.
struct Batch : Call {
  ProblemList merged;  // The problems after `first`.

  [[nodiscard]] std::size_t size() const { return strides ? strides->count : merged.size() + 1; }

  [[nodiscard]] Problem operator[](std::size_t index) const {
    if (!strides) return index == 0 ? first : merged[index - 1];
    Problem problem = first;
    for (std::size_t i = 0; i < kMostOperands; ++i) {
      if (form.operands[i].bytes > 0) problem.operands[i] += index * strides->bytes[i];
    }
    if (problem.result != nullptr) problem.result += index * form.result_bytes();
    return problem;
  }

  /// The problem that joined it last.
  [[nodiscard]] Problem& last() { return merged.empty() ? first : merged.back(); }

  /// A batch of `count` of its problems, at least one, from that index on.
  [[nodiscard]] Batch piece(std::size_t index, std::size_t count) const {
    Batch part{{form, (*this)[index], std::nullopt}, {}};
    if (count == 1) return part;
    if (strides) {
      part.strides = Strides{.count = count, .bytes = strides->bytes};
    } else {
      for (std::size_t i = 1; i < count; ++i) part.merged.push_back((*this)[index + i]);
    }
    return part;
  }
};

struct Copy {
  const char* name;
  void* to;
  const void* from;
  backend::Shape shape;
};

}  // namespace sluice::linalg
