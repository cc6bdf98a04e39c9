#include "transfer/section.h"

#include "support.h"

namespace sluice::test {
namespace {

/// To offset, from offset, bytes, rows, to pitch, from pitch.
using Rectangles = std::vector<std::array<std::size_t, 6>>;

Rectangles rectangles_of(const Section& section) {
  Rectangles found;
  section.for_each_rectangle([&](std::size_t to, std::size_t from, const backend::Shape& shape) {
    found.push_back({to, from, shape.bytes, shape.rows, shape.to_pitch, shape.from_pitch});
  });
  return found;
}

TEST(Section, ThatIsContiguousOnBothSidesIsOneRow) {
  EXPECT_EQ(rectangles_of({4, {{2, 12, 12}, {1, 99, 77}, {3, 4, 4}}}),
            (Rectangles{{0, 0, 24, 1, 0, 0}}));
}

TEST(Section, JoinsPlanesWhoseRowsAreEvenlySpaced) {
  EXPECT_EQ(rectangles_of({4, {{5, 60, 90}, {3, 20, 30}, {2, 4, 4}}}),
            (Rectangles{{0, 0, 8, 15, 20, 30}}));
}

TEST(Section, RepeatsARectangleOverTheOtherAxes) {
  EXPECT_EQ(rectangles_of({4, {{2, 60, 100}, {3, 20, 30}, {2, 4, 4}}}),
            (Rectangles{{0, 0, 8, 3, 20, 30}, {60, 100, 8, 3, 20, 30}}));
}

TEST(Section, WithAnEmptyAxisHasNothing) {
  EXPECT_TRUE(rectangles_of({4, {{2, 60, 100}, {0, 4, 4}}}).empty());
}

}  // namespace
}  // namespace sluice::test
