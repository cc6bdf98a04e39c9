// What `sluice check` learns from two snapshots, across the borders of their chunks.
#include "check/change.h"

#include <gtest/gtest.h>

namespace sluice::check {
namespace {

class ChangeTest : public testing::Test {
 protected:
  static constexpr std::size_t kBorder = Snapshot::kChunkBytes;

  /// Adds one to each of those bytes, as a construct that uses those rows.
  Change change(std::initializer_list<std::size_t> offsets, std::size_t row_bytes = 0,
                std::size_t pitch = 0) {
    const Snapshot before = Snapshot::of(memory, {});
    for (const std::size_t offset : offsets) ++bytes[offset];
    const Rows rows = pitch == 0 ? at(0, bytes.size())
                                 : Rows{memory.begin, row_bytes, bytes.size() / pitch, pitch};
    return {rows, before, Snapshot::of(memory, before)};
  }

  [[nodiscard]] Rows at(std::size_t offset, std::size_t count) const {
    return {memory.begin + offset, count};
  }

  std::vector<unsigned char> bytes = std::vector<unsigned char>((3 * kBorder) + 8);
  const Memory memory{nullptr, address_of(bytes.data()), bytes.size()};
};

TEST_F(ChangeTest, HasExactlyTheBytesThatChanged) {
  EXPECT_TRUE(change({}).empty());
  const Change changed = change({5, kBorder - 1, (3 * kBorder) + 7});
  EXPECT_TRUE(changed.is_in(at(5, 1)));
  EXPECT_FALSE(changed.is_in(at(6, kBorder - 7)));
  EXPECT_TRUE(changed.is_in(at(6, kBorder - 6)));
  EXPECT_FALSE(changed.is_in(at(kBorder, (2 * kBorder) + 7)));
  EXPECT_FALSE(changed.overlaps(change({4, 6, kBorder})));
  EXPECT_TRUE(changed.overlaps(change({4, (3 * kBorder) + 7})));
}

TEST_F(ChangeTest, LeavesOutTheGapsBetweenRows) {
  const Change column = change({16, 20}, 4, 8);
  EXPECT_TRUE(column.is_in(at(16, 1)));
  EXPECT_FALSE(column.is_in(at(17, 100)));
  EXPECT_FALSE(change({20}).is_in({memory.begin, 4, 100, 8}));
}

TEST_F(ChangeTest, TogglingUndoesOrRedoesItAndNothingElse) {
  const Change changed = change({1, 3, kBorder});
  bytes[2] = 9;
  const Snapshot present = Snapshot::of(memory, {});
  Snapshot toggled = present;
  changed.toggle(memory.begin, toggled);
  EXPECT_EQ(toggled.chunks[2], present.chunks[2]);
  toggled.restore(memory, present);
  EXPECT_EQ((std::vector{bytes[1], bytes[2], bytes[3], bytes[kBorder]}),
            (std::vector<unsigned char>{0, 9, 0, 0}));
  changed.toggle(memory.begin, toggled);
  EXPECT_EQ(toggled.chunks[1]->bytes, present.chunks[1]->bytes);
}

}  // namespace
}  // namespace sluice::check
