// Blocking regions that are large, where a runtime can only get in the way.
// Usage: large_bench [CASE...]. large_limit.cu does the same work by hand.
#include "by_openmp.h"
#include "large.h"

namespace {

using namespace bench;  // NOLINT(google-build-using-namespace)

template <class Region>
double milliseconds_each(int repeats, const Region& region) {
  const double t = seconds([&] {
    for (int k = 0; k < repeats; ++k) region();
  });
  return t / repeats * 1e3;
}

void fill(double* array, double value) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < kLength; ++i) array[i] = value;
}

double sum_of(const double* array) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < kLength; ++i) sum += array[i];
  return sum;
}

double triad(double* a, double* b, double* c) {
  fill(a, 0);
  fill(b, 1);
  fill(c, 2);
  const double time = milliseconds_each(kRepeats, [=] {
#pragma omp target teams distribute parallel for
    for (long i = 0; i < kLength; ++i) a[i] = b[i] + 3 * c[i];
  });
  require(sum_of(a) == 7.0 * kLength, "triad");
  return time;
}

double reduction(double* a) {
  fill(a, 2);
  return milliseconds_each(kRepeats, [=] { require(sum_of(a) == 2.0 * kLength, "reduction"); });
}

double stencil_2d(double* to, double* from) {
  fill(to, 0);
  fill(from, 1);
  const double time = milliseconds_each(kRepeats, [=] {
#pragma omp target teams distribute parallel for collapse(2)
    for (long y = 1; y < kSide - 1; ++y)
      for (long x = 1; x < kSide - 1; ++x) {
        const long i = y * kSide + x;
        to[i] = from[i - kSide] + from[i - 1] + from[i] + from[i + 1] + from[i + kSide];
      }
  });
  require(sum_of(to) == 5.0 * (kSide - 2) * (kSide - 2), "stencil_2d");
  return time;
}

// Ordinary memory goes to the device and back.
double map(std::vector<double>& data, long length, int repeats) {
  double* p = data.data();
  std::fill_n(p, length, 0.0);
  const double time = milliseconds_each(repeats, [=] {
#pragma omp target teams distribute parallel for map(tofrom : p[0 : length])
    for (long i = 0; i < length; ++i) p[i] += 1;
  });
  require(all_equal(data, length, repeats), "map");
  return time;
}

}  // namespace

int main(int argc, char** argv) {
  require_device();
  std::vector<double> data(kLength);
  // The host never touches these three, so they take none of its memory.
  auto* a = static_cast<double*>(std::malloc(3 * kLength * sizeof(double)));
  require(a != nullptr, "out of memory");
  double *b = a + kLength, *c = b + kLength;
#pragma omp target data map(alloc : a[0 : 3 * kLength])
  run(argc, argv,
      {{"triad", "ms", [&] { return triad(a, b, c); }},
       {"reduction", "ms", [&] { return reduction(a); }},
       {"stencil_2d", "ms", [&] { return stencil_2d(a, b); }},
       {"medium_map", "ms", [&] { return map(data, kMediumLength, kRepeats); }},
       {"large_map", "ms", [&] { return map(data, kLength, 1); }}});
  std::free(a);
}
