#include "operands.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "../memory.h"

namespace simulated::libraries {
namespace {

bool is_reachable(const void* first, std::size_t bytes) {
  const Locked locked;
  try {
    return !is_pageable(address_of(first), bytes);
  } catch (const Failure&) {
    return false;
  }
}

char choose(const char* letters, unsigned option) {
  rule(option < std::strlen(letters), "an option must be one of its enumeration");
  return letters[option];
}

}  // namespace

void rule(bool holds, const char* text, CUresult otherwise) {
  if (!holds) std::fprintf(stderr, "simulated library: %s\n", text);
  require(holds, otherwise);
}

void require_on_host(Type type, const void* element) {
  rule(element != nullptr && !is_on_device(address_of(element)), "a value must be on the host");
  rule(address_of(element) % type.bytes == 0, "a value on the host must be aligned to its size");
}

char letter(cublasOperation_t operation) { return choose("NTC", operation); }
char letter(cublasFillMode_t triangle) { return choose("LU", triangle); }
char letter(cublasSideMode_t side) { return choose("LR", side); }

// Not NaN, which the tests put where nothing may be written.
void Matrix::scribble(std::int64_t from_diagonal) const {
  for (int column = 0; column < columns; ++column) {
    const std::int64_t row = std::max<std::int64_t>(column + from_diagonal, 0);
    if (row < rows) std::fill(at(row, column), at(rows, column), std::byte{0x7b});
  }
}

Operand::Operand(Type type, Places places, int rows, int columns, int leading)
    : shape_{type, nullptr, rows, columns, leading}, places_(places) {
  rule(rows >= 0 && columns >= 0, "a size must not be negative");
  rule(leading >= std::max(rows, 1), "a leading dimension must be at least 1 and the rows");
}

Operand::Operand(Type type, Places places, int length, int increment)
    : Operand(type, places, length > 0 ? ((length - 1) * std::abs(increment)) + 1 : length, 1,
              INT32_MAX) {}

Matrix Operand::operator[](int problem) const {
  Matrix matrix = shape_;
  matrix.first = static_cast<std::byte*>(const_cast<void*>(places_.address));
  if (matrix.rows == 0 || matrix.columns == 0) return matrix;
  if (places_.is_list) {
    const Matrix entry = Operand(kPointer, {places_.address, 1}, 1)[problem];
    matrix.first = *reinterpret_cast<std::byte**>(entry.first);
  } else {
    matrix.first = matrix.at(problem * places_.stride);
  }
  const std::byte* const end = matrix.at(matrix.rows, matrix.columns - 1);
  rule(is_reachable(matrix.first, static_cast<std::size_t>(end - matrix.first)),
       "an operand must lie within memory that the device can reach", CUDA_ERROR_ILLEGAL_ADDRESS);
  rule(address_of(matrix.first) % matrix.type.bytes == 0,
       "an operand must be aligned to its elements' size", CUDA_ERROR_MISALIGNED_ADDRESS);
  return matrix;
}

Operand operated(cublasOperation_t operation, Type type, Places places, int rows, int columns,
                 int leading) {
  if (letter(operation) != 'N') std::swap(rows, columns);
  return {type, places, rows, columns, leading};
}

}  // namespace simulated::libraries
