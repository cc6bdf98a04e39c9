// The C++ interface needs only C++11, and keeps the real names beside the complex ones. It does not
// bring in std::complex, which would clash with a program's own type.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx -std=c++11 -pedantic-errors %s -o %t
// RUN: %run %t
#include <sluice/queue.hpp>

#include "test.h"

using namespace std;  // NOLINT(google-build-using-namespace)

struct complex {  // NOLINT(readability-identifier-naming)
  double real, imaginary;
};

int main() try {
  sluice::Queue queue(0);
  void* memory = nullptr;
  EXPECT(sluice_allocate(0, 16 * sizeof(double), &memory) == SLUICE_SUCCESS);
  auto* const a = static_cast<double*>(memory);
  // Three matrices of order 1, a reflector that changes nothing, and the matrix that it is applied
  // to.
  const double given[] = {2, 3, 4, 0, 5};
  complex found{};
  queue.memcpy(a, given, sizeof(given));
  queue.syevd('N', 'L', 1, a, 1, a + 8);
  queue.syevj('N', 'L', 1, a + 1, 1, a + 9);
  queue.syev_strided_batched('N', 'L', 1, a + 2, 1, 1, a + 10, 1, nullptr, 1);
  queue.ormqr('L', 'T', 1, 1, 1, a, 1, a + 3, a + 4, 1);
  queue.dot(3, a + 8, 1, a + 8, 1, &found.real);
  queue.nrm2(1, a + 4, 1, &found.imaginary);
  queue.synchronize();
  EXPECT(found.real == 29 && found.imaginary == 5);
  sluice_free(memory);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
