// An offload program that does nothing but one empty region. Prints the most memory that it has had
// resident; compare times the whole process.
#include <fstream>

#include "bench.h"

int main() {
#pragma omp target
  {
  }
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  bench::require(static_cast<bool>(status >> kibibytes), "/proc/self/status has no VmHWM");
  bench::print("resident", kibibytes / 1024, "MiB");
}
