#pragma once

#include <elf.h>

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sluice::backend {

/// A bounds-checked view of a device image. The bytes must outlive it.
class ElfImage {
 public:
  using Bytes = std::span<const std::byte>;
  /// Each symbol's initial value, which is empty where the file holds none.
  using Symbols = std::map<std::string_view, Bytes>;

  /// Throws, saying what the bytes are instead, unless they are a 64-bit ELF file.
  explicit ElfImage(Bytes bytes);

  [[nodiscard]] Bytes bytes() const { return bytes_; }
  [[nodiscard]] unsigned machine() const { return header_.e_machine; }
  /// 90 for sm_90. Only for images whose machine is EM_CUDA.
  [[nodiscard]] unsigned cuda_architecture() const;
  /// As people write it: "sm_90", "x86_64".
  [[nodiscard]] std::string architecture() const;

  [[nodiscard]] Symbols variables() const;
  /// Whether code or data in the image holds that symbol's address.
  [[nodiscard]] bool refers_to(std::string_view symbol) const;
  /// Empty if the file holds no bytes under that name.
  [[nodiscard]] Bytes section_named(std::string_view name) const;

 private:
  [[nodiscard]] Elf64_Shdr section(std::size_t index) const;
  [[nodiscard]] Bytes contents(const Elf64_Shdr& section) const;

  Bytes bytes_;
  Elf64_Ehdr header_{};
};

/// The ELF machine that an image of LLVM bitcode is meant for; empty if it is not bitcode.
std::optional<unsigned> bitcode_machine(ElfImage::Bytes bytes);

}  // namespace sluice::backend
