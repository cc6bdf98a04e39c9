#include "lapack.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <tuple>

namespace simulated::libraries {
namespace {

void* openblas() {
  static void* const library = [] {
    void* const loaded = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    // The streams are the threads.
    if (loaded != nullptr)
      reinterpret_cast<void (*)(int)>(dlsym(loaded, "openblas_set_num_threads"))(1);
    return loaded;
  }();
  return library;
}

template <class Real>
Number load_parts(const void* element, std::size_t bytes) {
  std::array<Real, 2> parts{};
  std::memcpy(parts.data(), element, bytes);
  return {parts[0], parts[1]};
}

template <class Real>
void store_parts(void* element, std::size_t bytes, Number value) {
  const std::array parts{static_cast<Real>(value.real()), static_cast<Real>(value.imag())};
  std::memcpy(element, parts.data(), bytes);
}

}  // namespace

Type Type::real() const { return letter == 's' || letter == 'c' ? kS : kD; }

Number Type::load(const void* element) const {
  return (real().letter == 's' ? load_parts<float> : load_parts<double>)(element, bytes);
}

void Type::store(void* element, Number value) const {
  (real().letter == 's' ? store_parts<float> : store_parts<double>)(element, bytes, value);
}

bool has_lapack() { return openblas() != nullptr; }

// The ones that follow the arguments are the hidden lengths of the option letters. A routine never
// notices those beyond its own.
void lapack(Type type, const char* name, std::initializer_list<Reference> arguments) {
  std::array<std::uintptr_t, 18> words{};
  words.fill(1);
  std::ranges::transform(arguments, words.begin(), [](Reference argument) {
    return reinterpret_cast<std::uintptr_t>(argument.address);
  });
  void* const routine = dlsym(openblas(), (type.letter + std::string(name) + '_').c_str());
  std::apply([&](auto... word) { reinterpret_cast<void (*)(decltype(word)...)>(routine)(word...); },
             words);
}

}  // namespace simulated::libraries
