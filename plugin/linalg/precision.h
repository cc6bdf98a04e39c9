#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice::linalg {

/// The type of a routine's elements, by the letter that begins its name in LAPACK.
enum class Precision : std::uint8_t { s, d, c, z };

constexpr bool is_single(Precision precision) {
  return precision == Precision::s || precision == Precision::c;
}

constexpr bool is_complex(Precision precision) { return precision >= Precision::c; }

/// Of a real number, or of each part of a complex one.
constexpr std::size_t real_bytes(Precision precision) {
  return is_single(precision) ? sizeof(float) : sizeof(double);
}

constexpr std::size_t element_bytes(Precision precision) {
  return real_bytes(precision) * (is_complex(precision) ? 2 : 1);
}

}  // namespace sluice::linalg
