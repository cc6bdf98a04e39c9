#include "trace/busy_meter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace sluice {
namespace {

TEST(Coverage, CountsOverlapsOnceAndForgetsWhatIsClosed) {
  constexpr std::size_t kLatest = 3000;
  constexpr std::size_t kWindow = 40;
  std::mt19937 random;
  Coverage coverage;
  std::string covered(kLatest + 2 * kWindow, ' ');
  for (std::size_t earliest = 0; earliest < kLatest; earliest += 8) {
    coverage.close_before(static_cast<double>(earliest));
    const std::size_t begin = earliest + random() % kWindow;
    const std::size_t length = random() % 12;
    coverage.add(static_cast<double>(begin), static_cast<double>(begin + length));
    covered.replace(begin, length, length, 'x');
    ASSERT_EQ(coverage.length(), std::ranges::count(covered, 'x'));
    ASSERT_LE(coverage.open_intervals(), 8U);
  }
}

}  // namespace
}  // namespace sluice
