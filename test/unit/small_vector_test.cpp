#include "support/small_vector.h"

#include "support.h"
#include "support/address.h"

namespace sluice::test {
namespace {

TEST(SmallVector, LeavesItsOwnStorageOnlyWhenThatIsFull) {
  SmallVector<std::shared_ptr<int>, 4> list;
  const auto is_inline = [&] { return address_of(list.data()) - address_of(&list) < sizeof list; };
  for (int i = 0; i < 40; ++i) {
    list.push_back(std::make_shared<int>(i));
    EXPECT_EQ(is_inline(), i < 4);
  }
  for (std::size_t i = 0; i < list.size(); ++i) EXPECT_EQ(*list[i], static_cast<int>(i));
}

}  // namespace
}  // namespace sluice::test
