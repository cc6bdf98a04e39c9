#include "mapping/loans.h"

#include "support.h"

namespace sluice::test {
namespace {

class LoansTest : public testing::Test {
 protected:
  LoansTest() {
    mapping_->begin = 1000;
    mapping_->end = 2000;
    mapping_->references = 1;
    table_.insert(mapping_);
    items_[0].begin = 1000;
    items_[1].begin = 1500;
    items_[1].bytes = 500;
  }

  RationedBackend backend_;
  EventPool events_{[this] { return backend_.create_event(backend::Timing::untimed); }};
  Standstill standstill_;
  TrackedQueue queue_{backend_.create_queue(), events_, standstill_};
  const Mark kernel_{.queue = &queue_, .count = 5};
  std::shared_ptr<Mapping> mapping_ = std::make_shared<Mapping>();
  PresentTable table_;
  std::array<MapItem, 2> items_;
  Loans loans_;
};

TEST_F(LoansTest, LastUntilARecallWhichBringsTheKernelsIn) {
  EXPECT_EQ(loans_.try_borrow(items_), nullptr);
  ASSERT_TRUE(Loans::try_return(*loans_.try_lend(items_, table_), items_, {}));
  Loans::Account* const account = loans_.try_borrow(items_);
  ASSERT_NE(account, nullptr);
  EXPECT_EQ(items_[1].mapping, mapping_);
  EXPECT_TRUE(Loans::try_return(*account, items_, kernel_));
  loans_.recall();
  EXPECT_TRUE(mapping_->kernels.covers(kernel_));
  EXPECT_EQ(mapping_->references, 1U);
  EXPECT_EQ(mapping_.use_count(), 2);
  EXPECT_EQ(loans_.try_borrow(items_), nullptr);
}

TEST_F(LoansTest, ARecallDuringARegionGivesItOneReference) {
  Loans::Account* const account = loans_.try_lend(items_, table_);
  ASSERT_NE(account, nullptr);
  loans_.recall();
  loans_.recall();
  EXPECT_EQ(mapping_->references, 2U);
  EXPECT_FALSE(Loans::try_return(*account, items_, kernel_));
  EXPECT_EQ(items_[0].mapping, mapping_);
}

TEST_F(LoansTest, AnAccountServesOneRegionAtATime) {
  ASSERT_NE(loans_.try_lend(items_, table_), nullptr);
  EXPECT_EQ(loans_.try_borrow(items_), nullptr);
}

TEST_F(LoansTest, NothingIsLentBeforeItsContentsHaveArrived) {
  mapping_->filled = std::make_shared<FutureMark>();
  EXPECT_EQ(loans_.try_lend(items_, table_), nullptr);
  mapping_->filled->set({});
  EXPECT_NE(loans_.try_lend(items_, table_), nullptr);
}

TEST_F(LoansTest, AnItemThatIsPartlyPresentLeavesAllAsTheyWere) {
  ++items_[1].bytes;
  EXPECT_EQ(loans_.try_lend(items_, table_), nullptr);
  EXPECT_EQ(items_[0].mapping, nullptr);
  loans_.recall();
  EXPECT_EQ(mapping_->references, 1U);
}

}  // namespace
}  // namespace sluice::test
