#include <numeric>

#include "contract.h"

namespace sluice::contract {
namespace {

using Memory = Contract;

TEST_F(Memory, IsAlignedAndKnownByAnyAddressInIt) {
  constexpr std::size_t kCells = std::size_t{1} << 18;  // Drivers round smaller sizes up.
  for (const MemoryKind kind : {MemoryKind::device, MemoryKind::pinned, MemoryKind::shared}) {
    const Cell* const cells = new_cells(kCells, kind);
    EXPECT_EQ(address_of(cells) % backend::kAlignment, 0U);
    const auto known = device().classify(cells + 5).value_or(backend::KnownMemory{});
    EXPECT_EQ(known.kind, kind);
    EXPECT_EQ(known.bytes_left, (kCells - 5) * sizeof(Cell));
    EXPECT_EQ(known.device, 0U);
  }
}

TEST_F(Memory, OfTheHostOrFreedIsUnknown) {
  const Cell ordinary = 0;
  EXPECT_FALSE(device().classify(&ordinary));
  EXPECT_FALSE(device().classify(pointer_to(42)));
  void* const memory = device().allocate(std::size_t{4} << 20, MemoryKind::device);
  device().free(memory, MemoryKind::device);
  EXPECT_FALSE(device().classify(memory));
}

TEST_F(Memory, BeyondTheDeviceIsRefusedWithoutHarm) {
  EXPECT_EQ(device().allocate(std::size_t{1} << 60, MemoryKind::device), nullptr);
  EXPECT_NE(new_cells(1, MemoryKind::device), nullptr);
  EXPECT_LE(device().free_bytes(MemoryKind::device), device().description().memory_bytes);
}

TEST_F(Memory, IsPinnedUntilItIsUnpinned) {
  alignas(4096) static std::array<Cell, 512> page;
  ASSERT_TRUE(device().try_pin(page.data(), sizeof page));
  EXPECT_EQ(device().classify(&page[1]).value_or(backend::KnownMemory{}).kind, MemoryKind::pinned);
  Queue& queue = new_queue();
  queue.submit(Fill{page.data(), std::byte{0xff}, sizeof(Cell)});
  finish(queue);
  EXPECT_EQ(page[0], UINT64_MAX);
  device().unpin(page.data());
  EXPECT_FALSE(device().classify(page.data()));
}

TEST_F(Memory, CopiesOfRowsLeaveTheGapsAlone) {
  Cell* const from = new_cells(6);
  Cell* const middle = new_cells(4, MemoryKind::device);
  Cell* const to = new_cells(8);
  std::iota(from, from + 6, 1);
  Queue& queue = new_queue();
  queue.submit(Copy{middle, from, {.bytes = 16, .rows = 2, .to_pitch = 16, .from_pitch = 24}});
  queue.submit(Copy{to, middle, {.bytes = 16, .rows = 2, .to_pitch = 32, .from_pitch = 16}});
  finish(queue);
  EXPECT_EQ(std::vector(to, to + 8), (std::vector<Cell>{1, 2, 0, 0, 4, 5, 0, 0}));
}

TEST_F(Memory, PageableCopiesKeepTheirPlaceInTheQueue) {
  Cell* const cell = new_cells(1, MemoryKind::device);
  const Cell in = 4;
  Cell out = 0;
  Queue& queue = new_queue();
  queue.submit(Copy{cell, &in, {.bytes = sizeof in}, /*is_pageable=*/true});
  append(cell, 2, kPauseUs).on(queue);
  queue.submit(Copy{&out, cell, {.bytes = sizeof out}, /*is_pageable=*/true});
  finish(queue);
  EXPECT_EQ(out, 42U);
}

TEST_F(Memory, EachLoadOfAnImageHasItsOwnVariables) {
  EXPECT_GT(device().fit(image()), 0U);
  const auto first = device().load(image());
  const auto second = device().load(image());
  EXPECT_FALSE(first->function("absent"));
  EXPECT_EQ(first->variable("absent"), nullptr);
  auto* const changed = static_cast<Cell*>(first->variable("seven"));
  ASSERT_NE(changed, nullptr);
  Cell* const seen = new_cells(2);
  Queue& queue = new_queue();
  append(changed, 1).on(queue);
  queue.submit(Copy{&seen[0], changed, {.bytes = sizeof(Cell)}});
  queue.submit(Copy{&seen[1], second->variable("seven"), {.bytes = sizeof(Cell)}});
  finish(queue);
  EXPECT_EQ(seen[0], 71U);
  EXPECT_EQ(seen[1], 7U);
}

}  // namespace
}  // namespace sluice::contract
