#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <cstdint>

#include "../driver.h"
#include "lapack.h"

/// The arguments of the libraries' routines, and the rules for them.
namespace simulated::libraries {

/// Like `require`, but names the rule that is broken, which a library's status does not.
void rule(bool holds, const char* text, CUresult otherwise = CUDA_ERROR_INVALID_VALUE);

/// For what the library reads or writes during the call itself.
void require_on_host(Type type, const void* element);

// LAPACK's letters for the options.
char letter(cublasOperation_t operation);
char letter(cublasFillMode_t triangle);
char letter(cublasSideMode_t side);

/// Where each problem of a batch has an operand.
struct Places {
  Places(const void* first, std::int64_t elements = 0) : address(first), stride(elements) {}
  /// From a list in device memory.
  template <class T>
  Places(T* const* list) : address(static_cast<const void*>(list)), is_list(true) {}

  const void* address;
  std::int64_t stride = 0;
  bool is_list = false;
};

/// One problem's matrix, in memory that the device can reach.
struct Matrix {
  [[nodiscard]] std::byte* at(std::int64_t row, std::int64_t column = 0) const {
    return first + ((row + (column * leading)) * static_cast<std::int64_t>(type.bytes));
  }
  [[nodiscard]] Number operator()(std::int64_t row, std::int64_t column = 0) const {
    return type.load(at(row, column));
  }
  [[nodiscard]] int& integer() const { return *reinterpret_cast<int*>(first); }
  /// Fills it with a huge number, from so many rows below the diagonal on; by default all of it.
  void scribble(std::int64_t from_diagonal = INT32_MIN) const;
  operator Reference() const { return first; }

  Type type;
  std::byte* first;
  int rows;
  int columns;
  int leading;
};

/// An operand as the call names it. The sizes are checked at once, and the memory in stream order.
class Operand {
 public:
  Operand(Type type, Places places, int rows, int columns, int leading);
  /// A vector.
  Operand(Type type, Places places, int length, int increment = 1);

  /// For work on a stream, which has no lock. Memory that breaks a rule is a kernel's fault.
  Matrix operator[](int problem) const;

 private:
  Matrix shape_;
  Places places_;
};

/// An operand whose sizes are given as they are after `operation`.
Operand operated(cublasOperation_t operation, Type type, Places places, int rows, int columns,
                 int leading);

}  // namespace simulated::libraries
