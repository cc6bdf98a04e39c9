#include "backend/stores.h"

#include <cstring>
#include <numeric>

#include "contract.h"

namespace sluice::contract {
namespace {

using backend::Stores;

class StoreKernel : public Contract {
 protected:
  void launch(const Stores& stores) {
    const backend::Launch* const kernel = device().store_kernel();
    ASSERT_NE(kernel, nullptr);
    queue.submit(backend::Launch{kernel->function, kernel->geometry, stores.arguments()});
  }

  Queue& queue = new_queue();
};

TEST_F(StoreKernel, MakesItsStoresInOrderBehindTheQueue) {
  Cell* const on_device = new_cells(1, MemoryKind::device);
  Cell* const seen = new_cells(3);
  Stores stores;
  const Cell value = 0x1122334455667788;
  std::memcpy(stores.try_add(on_device, sizeof value), &value, sizeof value);
  std::memset(stores.try_add(reinterpret_cast<std::byte*>(on_device) + 1, 3), 0, 3);
  ASSERT_TRUE(stores.try_add_indirect(&seen[0], on_device, sizeof(Cell)));
  ASSERT_TRUE(stores.try_add_indirect(&seen[1], &seen[2], sizeof(Cell)));
  append(&seen[2], 7, kPauseUs).on(queue);
  launch(stores);
  finish(queue);
  EXPECT_EQ(seen[0], 0x1122334400000088U);
  EXPECT_EQ(seen[1], 7U);
}

TEST_F(StoreKernel, TakesAListThatIsFull) {
  constexpr std::size_t kCount = (Stores::kMostBytes - Stores::room_for(0)) / sizeof(Cell);
  Cell* const cells = new_cells(kCount + 1);
  std::vector<Cell> wanted(kCount + 1);
  std::iota(wanted.begin(), wanted.end() - 1, 1);
  Stores stores;
  EXPECT_EQ(stores.try_add(cells, (kCount * sizeof(Cell)) + 1), nullptr);
  std::memcpy(stores.try_add(cells, kCount * sizeof(Cell)), wanted.data(), kCount * sizeof(Cell));
  EXPECT_EQ(stores.try_add(cells, 1), nullptr);
  EXPECT_FALSE(stores.try_add_indirect(cells, cells, 1));
  launch(stores);
  finish(queue);
  EXPECT_EQ(std::vector(cells, cells + kCount + 1), wanted);
}

}  // namespace
}  // namespace sluice::contract
