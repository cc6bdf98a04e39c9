// The readers of what clang emits.
#include "clang/descriptor.h"
#include "clang/strided_section.h"
#include "support.h"

namespace sluice::test {
namespace {

using Words = std::vector<std::uint64_t>;

Program program_with(const Words& entries) {
  const auto bytes = std::as_bytes(std::span(entries));
  return read_program({0, nullptr, bytes.data(), bytes.data() + bytes.size()});
}

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

constexpr std::uint64_t kRequiresFlag = 0x10;
constexpr std::uint64_t kUnifiedMemoryClause = 0x08;

Words entry_19(Address address, const char* name, std::uint64_t bytes, std::uint64_t flags = 0,
               std::uint64_t data = 0) {
  return {address, address_of(name), bytes, flags | data << 32U};
}

Words entry_22(Address address, const char* name, std::uint64_t bytes, std::uint64_t language = 1) {
  return {0, 1 | language << 16U, address, address_of(name), bytes, 0, 0};
}

TEST(Descriptor, BothLayoutsGiveTheSameProgram) {
  for (const Program& program :
       {program_with(joined({entry_19(0x1000, "region", 0), entry_19(0x2000, "variable", 24)})),
        program_with(joined({entry_22(0x1000, "region", 0), entry_22(0x2000, "variable", 24),
                             entry_22(0x3000, "of another language", 0, 2)}))}) {
    ASSERT_EQ(program.regions.size(), 1U);
    EXPECT_EQ(address_of(program.regions[0].id), 0x1000U);
    ASSERT_EQ(program.variables.size(), 1U);
    EXPECT_STREQ(program.variables[0].name, "variable");
    EXPECT_EQ(program.variables[0].bytes, 24U);
  }
}

// Seven entries of clang 19 are as long as four of clang 22, and a `requires` starts with zero too.
TEST(Descriptor, ATableThatFitsBothLayoutsIsToldByItsContents) {
  const Words clause = entry_19(0, "requires", 0, kRequiresFlag, kUnifiedMemoryClause);
  const Words region = entry_19(0x1000, "region", 0);
  const Program program =
      program_with(joined({clause, region, region, region, region, region, region}));
  EXPECT_EQ(program.compilers.common(&CompilerAbi::entry_bytes), 32U);
  EXPECT_EQ(program.regions.size(), 6U);
  EXPECT_TRUE(program.requires_unified_memory);
}

TEST(Descriptor, AnUnknownLayoutIsNotRead) {
  const Program program = program_with({0x1000, 1, 2, 3, 4});
  EXPECT_TRUE(program.regions.empty());
  EXPECT_NE(program.unsupported.find("unknown layout"), std::string::npos);
}

StridedSection section_in(const Words& records, std::int64_t size,
                          std::optional<bool> has_offsets_in_bytes = false) {
  return read_strided_section({.descriptor = records.data(),
                               .has_offsets_in_bytes = has_offsets_in_bytes,
                               .size = size,
                               .is_size_constant = true,
                               .name = nullptr,
                               .limit = address_of(records.data() + records.size())});
}

TEST(StridedSection, GivesItsAxesAndItsFirstElement) {
  // a[1:3][2:4:2] of double a[][10].
  const auto [section, offset] = section_in({1, 3, 80, 2, 4, 16, 0, 1, 8}, 3);
  EXPECT_EQ(offset, 96U);
  EXPECT_EQ(section.element_bytes, 8U);
  ASSERT_EQ(section.axes.size(), 2U);
  EXPECT_EQ(section.axes[0].to_stride, 80U);
  EXPECT_EQ(section.axes[1].count, 4U);
}

TEST(StridedSection, FromClang23HasItsBoundsInBytes) {
  // a[1:3:2][2:4:2] of double a[][10].
  const auto [section, offset] = section_in({80, 3, 160, 16, 4, 16, 0, 8, 1}, 3, true);
  EXPECT_EQ(offset, 96U);
  EXPECT_EQ(section.element_bytes, 8U);
  ASSERT_EQ(section.axes.size(), 2U);
  EXPECT_EQ(section.axes[0].to_stride, 160U);
}

TEST(StridedSection, OfAnUnknownCompilerIsReadOnlyIfAllAgree) {
  const auto is_refused = [](const Words& records) {
    return error_of([&] { section_in(records, 3, std::nullopt); }).find("whether clang 23") !=
           std::string::npos;
  };
  EXPECT_EQ(section_in({1, 3, 80, 2, 4, 16, 0, 1, 8}, 3, std::nullopt).offset, 96U);
  EXPECT_TRUE(is_refused({80, 3, 160, 16, 4, 16, 0, 8, 1}));
  // In an array of char, the outer bound could count rows or bytes.
  EXPECT_TRUE(is_refused({10, 3, 10, 2, 4, 2, 0, 1, 1}));
  EXPECT_EQ(section_in({0, 3, 10, 2, 4, 2, 0, 1, 1}, 3, std::nullopt).offset, 2U);
}

TEST(StridedSection, IsNotReadBeyondItsLimit) {
  EXPECT_NE(error_of([] { section_in({1, 3, 80, 2, 4, 16}, 3); }).find("no description"),
            std::string::npos);
}

}  // namespace
}  // namespace sluice::test
