#include "linalg/footprint.h"

#include <gtest/gtest.h>

#include <random>

namespace sluice::linalg {
namespace {

TEST(Footprint, RefusesExactlyTheProblemsThatConflict) {
  constexpr std::size_t kReadBytes = 5;
  constexpr std::size_t kWrittenBytes = 3;
  std::array<std::byte, 400> memory{};
  Form form;
  form.operands[0] = {.bytes = kReadBytes};
  form.operands[1] = {.bytes = kWrittenBytes, .is_written = true};
  std::mt19937 random;
  Footprint footprint;
  std::size_t refused = 0;
  for (int batch = 0; batch < 200; ++batch) {
    footprint.clear();
    std::string read(memory.size(), ' ');
    std::string written = read;
    for (int call = 0; call < 60; ++call) {
      const std::size_t from = random() % (memory.size() - kReadBytes);
      const std::size_t to = random() % (memory.size() - kWrittenBytes);
      const std::string met = written.substr(from, kReadBytes) + written.substr(to, kWrittenBytes) +
                              read.substr(to, kWrittenBytes);
      const bool is_free = met.find('x') == std::string::npos;
      const Uses problem(form, {.operands = {&memory[from], &memory[to]}});
      ASSERT_EQ(footprint.conflicts_with(problem), !is_free);
      refused += is_free ? 0 : 1;
      if (!is_free) continue;
      footprint.add(problem);
      read.replace(from, kReadBytes, kReadBytes, 'x');
      written.replace(to, kWrittenBytes, kWrittenBytes, 'x');
    }
  }
  EXPECT_GT(refused, 1000U);
}

}  // namespace
}  // namespace sluice::linalg
