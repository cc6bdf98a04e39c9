#include <array>

#include "linalg/call.h"
#include "support.h"

namespace sluice::test {
namespace {

void expect_every_piece_to_keep_its_problems(const linalg::Batch& batch) {
  for (std::size_t first = 0; first < batch.size(); ++first) {
    for (std::size_t count = 1; first + count <= batch.size(); ++count) {
      const linalg::Batch piece = batch.piece(first, count);
      ASSERT_EQ(piece.size(), count);
      for (std::size_t i = 0; i < count; ++i) {
        EXPECT_EQ(piece[i].operands, batch[first + i].operands);
        EXPECT_EQ(piece[i].result, batch[first + i].result);
      }
    }
  }
}

TEST(Batch, IsCutIntoPiecesWhetherStridedOrMerged) {
  std::array<std::byte, 64> memory{};
  linalg::Batch batch;
  batch.form.operands[0].bytes = 8;
  batch.first = {.operands = {memory.data()}, .result = &memory[40]};
  batch.strides = {.count = 4, .bytes = {8}};
  expect_every_piece_to_keep_its_problems(batch);

  batch.strides.reset();
  for (const std::size_t at : {24U, 8U, 16U})
    batch.merged.push_back({.operands = {&memory[at]}, .result = &memory[at + 36]});
  expect_every_piece_to_keep_its_problems(batch);
}

TEST(ProblemList, KeepsItsProblemsWhereverTheyStopLyingEvenly) {
  constexpr std::size_t kCount = 8;
  std::array<std::byte, 64> memory{};
  const auto first_operand = [](const linalg::Problem& problem) { return problem.operands[0]; };
  const auto second_operand = [](const linalg::Problem& problem) { return problem.operands[1]; };
  for (std::size_t odd = 0; odd <= kCount; ++odd) {
    linalg::ProblemList list;
    std::vector<linalg::Problem> expected;
    for (std::size_t i = 0; i < kCount; ++i) {
      expected.push_back({{&memory[40 - (4 * i)], &memory[i]}, &memory[63], i + 1});
      list.push_back(expected.back());
      if (i == odd) list.back().operands[1] = expected.back().operands[1] = nullptr;
    }
    ASSERT_EQ(list.size(), kCount);
    for (std::size_t i = 0; i < kCount; ++i) EXPECT_TRUE(list[i] == expected[i]) << odd << ' ' << i;
    EXPECT_TRUE(list.is_spaced(first_operand, address_of(&memory[40]), -4UL));
    EXPECT_EQ(list.is_spaced(second_operand, address_of(memory.data()), 1), odd == kCount);
  }
}

}  // namespace
}  // namespace sluice::test
