#include "mapping/host_hazards.h"

#include "support.h"

namespace sluice::test {
namespace {

using Access = HostHazards::Access;

class HostHazardsTest : public testing::Test {
 protected:
  HostHazards::Conflicts add(Access access, std::size_t begin, std::size_t end) {
    const Transfer transfer{.host = &memory_[begin], .bytes = end - begin, .attached = {}};
    return hazards_.add({&transfer, 1}, access,
                        copies_.emplace_back(std::make_shared<FutureMark>()));
  }

  std::array<std::byte, 100> memory_{};
  HostHazards hazards_;
  FutureMarks copies_;
};

TEST_F(HostHazardsTest, ReadsDoNotConflictAndNeitherDoNeighbours) {
  add(Access::read, 10, 20);
  EXPECT_TRUE(add(Access::read, 10, 20).readers.empty());
  EXPECT_TRUE(add(Access::write, 20, 30).readers.empty());
  EXPECT_TRUE(add(Access::write, 0, 10).readers.empty());
  EXPECT_TRUE(add(Access::read, 10, 20).writers.empty());
}

TEST_F(HostHazardsTest, EachByteFollowsItsLastWriter) {
  add(Access::write, 0, 50);
  EXPECT_EQ(add(Access::write, 20, 30).writers, (FutureMarks{copies_[0]}));
  EXPECT_EQ(add(Access::read, 22, 28).writers, (FutureMarks{copies_[1]}));
  EXPECT_EQ(add(Access::read, 29, 90).writers, (FutureMarks{copies_[1], copies_[0]}));
  const HostHazards::Conflicts conflicts = add(Access::write, 89, 99);
  EXPECT_TRUE(conflicts.writers.empty());
  EXPECT_EQ(conflicts.readers, (FutureMarks{copies_[3]}));
}

TEST_F(HostHazardsTest, FinishedCopiesAreNoHazard) {
  add(Access::write, 0, 10);
  copies_[0]->set({});
  EXPECT_TRUE(add(Access::read, 0, 10).writers.empty());
}

}  // namespace
}  // namespace sluice::test
