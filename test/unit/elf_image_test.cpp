#include "backend/elf_image.h"

#include <cstring>

#include "support.h"

namespace sluice::test {
namespace {

using backend::ElfImage;

Elf64_Ehdr cubin_header(unsigned char os_abi, Elf64_Word flags) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_OSABI] = os_abi;
  header.e_machine = EM_CUDA;
  header.e_flags = flags;
  return header;
}

ElfImage::Bytes bytes_of(const Elf64_Ehdr& header) { return std::as_bytes(std::span(&header, 1)); }

std::string complaint_about(ElfImage::Bytes bytes) {
  return error_of([&] { static_cast<void>(ElfImage(bytes).variables()); });
}

TEST(ElfImage, ReadsTheArchitectureFromPtxas12And13) {
  EXPECT_EQ(ElfImage(bytes_of(cubin_header(0x33, 0x00500556))).architecture(), "sm_86");
  EXPECT_EQ(ElfImage(bytes_of(cubin_header(0x41, 0x06005a04))).architecture(), "sm_90");
}

TEST(ElfImage, KnowsHowPtxas12MarksATargetForOneArchitecture) {
  EXPECT_EQ(ElfImage(bytes_of(cubin_header(0x33, 0x005a0d5a))).architecture(), "sm_90a");
  EXPECT_EQ(ElfImage(bytes_of(cubin_header(0x41, 0x0600640a))).architecture(), "sm_100a");
  EXPECT_EQ(ElfImage(bytes_of(cubin_header(0x41, 0x06006402))).architecture(), "sm_100");
}

TEST(ElfImage, SaysWhatIsWrong) {
  EXPECT_EQ(complaint_about({}), "the device image is not an ELF file");
  EXPECT_TRUE(complaint_about(std::as_bytes(std::span("BC\xC0\xDE")))
                  .starts_with("the device image is LLVM bitcode"));
  Elf64_Ehdr header = cubin_header(0x41, 0);
  EXPECT_TRUE(
      complaint_about(bytes_of(header).first(20)).starts_with("the device image is damaged"));
  header.e_shoff = ~Elf64_Off{0};
  header.e_shnum = 1;
  EXPECT_TRUE(complaint_about(bytes_of(header)).starts_with("the device image is damaged"));
}

}  // namespace
}  // namespace sluice::test
