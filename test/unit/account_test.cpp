#include "trace/account.h"

#include <gtest/gtest.h>

#include "trace/account_tables.h"

namespace sluice::trace {
namespace {

std::vector<Microseconds> totals_of(const Account& account) {
  const auto& [kernels, copies, launches, start, host] = account.totals();
  return {kernels, copies, launches, start, host};
}

TEST(Account, CountsEachMomentOnce) {
  Account account(0);
  account.add(Use::kernel, 40, 60);
  account.add(Use::kernel, 50, 70);
  account.add(Use::copy, 30, 45);
  account.add(Use::construct, 5, 75, 1);
  account.add(Use::start, 2, 10);
  account.finish(100);
  EXPECT_EQ(totals_of(account), (std::vector<Microseconds>{30, 10, 25, 8, 27}));
  EXPECT_EQ(account.host_work().at({kStartLabel, 1}).time, 2);
  EXPECT_EQ(account.host_work().at({1, kExitLabel}).time, 25);
}

TEST(Account, AJoinWaitsForLaunchesOnlyWhileSomeAreStillToBegin) {
  Account account(0);
  account.add(Use::enqueued, 0, 30);
  account.add(Use::wait, 10, 100, 7);
  account.add(Use::kernel, 30, 40);
  account.finish(100);
  EXPECT_EQ(totals_of(account), (std::vector<Microseconds>{10, 0, 20, 0, 70}));
  EXPECT_EQ(account.host_work().at({7, 7}).time, 60);
}

TEST(Account, SharesAddUpExactly) {
  Account account(0);
  account.add(Use::kernel, 0, 1);
  account.add(Use::copy, 1, 2);
  account.finish(3);
  std::string shares;
  for (const AccountPart& part : parts_of(account)) shares += part.share + ' ';
  EXPECT_EQ(shares, "33.3% 33.4% 0.0% 0.0% 33.3% ");
}

// The kernels' times come 3000 regions late, as they do from a deep queue.
TEST(Account, FoldsALongRunInFlatMemoryWithoutLosingTime) {
  constexpr int kRegions = 100'000;
  constexpr int kLag = 3000;
  Account account(0);
  std::size_t most_edges = 0;
  for (int region = 0; region < kRegions + kLag; ++region) {
    if (region < kRegions)
      account.add(Use::construct, 10.0 * region, (10.0 * region) + 3, region % 2 == 0 ? 0 : 1);
    const Microseconds late = 10.0 * (region - kLag);
    if (late >= 0) account.add(Use::kernel, late + 2, late + 6);
    account.fold_some(late);
    most_edges = std::max(most_edges, account.kept_edges());
  }
  account.finish(10.0 * kRegions);
  EXPECT_EQ(totals_of(account),
            (std::vector<Microseconds>{4 * kRegions, 0, 2 * kRegions, 0, 4 * kRegions}));
  EXPECT_EQ(account.host_work().at({0, 1}).gaps, kRegions / 2);
  EXPECT_LT(most_edges, 50'000);
}

}  // namespace
}  // namespace sluice::trace
