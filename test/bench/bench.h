// What all benchmarks share, whether clang or nvcc compiles them.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

/// For what a kernel does at one point, in OpenMP and in CUDA.
#ifdef __CUDACC__
#define POINT_FUNCTION __host__ __device__ inline
#else
#define POINT_FUNCTION inline
#endif

namespace bench {

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::printf("WRONG %s\n", what);
  std::exit(1);
}

template <class Work>
double seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Of five measurements, after one to warm up.
inline double median(const std::function<double()>& measure) {
  measure();
  std::array<double, 5> samples{};
  for (double& sample : samples) sample = measure();
  std::sort(samples.begin(), samples.end());
  return samples[2];
}

/// In the form that compare/measure.py reads.
inline void print(const std::string& name, double value, const char* unit) {
  std::printf("%-24s %12.4f %s\n", name.c_str(), value, unit);
  std::fflush(stdout);
}

struct Case {
  const char* name;
  const char* unit;
  std::function<double()> measure;
};

/// Prints the median of each case that the command line names, or of all if it names none.
inline void run(int argc, char** argv, const std::vector<Case>& cases) {
  std::vector<Case> chosen = argc > 1 ? std::vector<Case>() : cases;
  for (int i = 1; i < argc; ++i) {
    const std::string name = argv[i];
    const auto found =
        std::find_if(cases.begin(), cases.end(), [&](const Case& c) { return c.name == name; });
    if (found == cases.end()) {
      std::fprintf(stderr, "%s: there is no case '%s'; there are:", argv[0], argv[i]);
      for (const Case& c : cases) std::fprintf(stderr, " %s", c.name);
      std::fputc('\n', stderr);
      std::exit(2);
    }
    chosen.push_back(*found);
  }
  for (const Case& c : chosen) print(c.name, median(c.measure), c.unit);
}

}  // namespace bench
