#pragma once

#include <complex>
#include <cstddef>
#include <initializer_list>

/// The arithmetic of the simulated libraries. Nothing here needs the lock.
namespace simulated::libraries {

using Number = std::complex<double>;

/// A type of element. It is a value, so that each routine is compiled once for all four.
struct Type {
  [[nodiscard]] bool is_complex() const { return letter == 'c' || letter == 'z'; }
  [[nodiscard]] Type real() const;
  [[nodiscard]] Number load(const void* element) const;
  void store(void* element, Number value) const;

  char letter;
  std::size_t bytes;
};

inline constexpr Type kS{'s', 4};
inline constexpr Type kD{'d', 8};
inline constexpr Type kC{'c', 8};
inline constexpr Type kZ{'z', 16};
inline constexpr Type kInt{'i', sizeof(int)};
inline constexpr Type kPointer{'p', sizeof(void*)};

/// Fortran takes every argument by reference.
struct Reference {
  Reference(const void* array) : address(array) {}
  Reference(const int& integer) : address(&integer) {}
  Reference(const char& letter) : address(&letter) {}

  const void* address;
};

/// Loads OpenBLAS at the first call, which must therefore be made without the lock.
bool has_lapack();

/// Calls the routine of BLAS or LAPACK that has this name after the type's letter.
void lapack(Type type, const char* name, std::initializer_list<Reference> arguments);

}  // namespace simulated::libraries
