#pragma once

#include <elf.h>

#include <cstddef>
#include <cstdint>
#include <functional>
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
  /// Each symbol's initial value, which is empty where the file has none.
  using Symbols = std::map<std::string_view, Bytes>;
  /// By the name of the kernel.
  using ParameterBytes = std::map<std::string, std::uint32_t>;

  /// Throws, saying what the bytes are instead, unless they are a 64-bit ELF file.
  explicit ElfImage(Bytes bytes);

  [[nodiscard]] Bytes bytes() const { return bytes_; }
  [[nodiscard]] unsigned machine() const { return header_.e_machine; }
  /// 90 for sm_90. Only for images whose machine is EM_CUDA.
  [[nodiscard]] unsigned cuda_architecture() const;
  /// Whether it is for a target such as sm_100a, which no later GPU runs. Only for EM_CUDA.
  [[nodiscard]] bool is_architecture_specific() const;
  /// Only for EM_AMDGPU.
  [[nodiscard]] unsigned code_object_version() const { return header_.e_ident[EI_ABIVERSION] + 2U; }
  /// As people write it: "sm_90", "sm_100a", "gfx90a:xnack-", "x86_64".
  [[nodiscard]] std::string architecture() const;

  [[nodiscard]] Symbols variables() const;
  /// Where the last parameter of each kernel ends, as far as the image says. Only cubins do.
  [[nodiscard]] ParameterBytes parameter_bytes() const;
  /// The stack that a chain of all its functions takes, if the linker could not work out some
  /// kernel's need, as with calls through pointers. Otherwise zero. Only cubins tell.
  [[nodiscard]] std::size_t bound_of_unknown_stack() const;
  /// Whether code or data in the image contains that symbol's address.
  [[nodiscard]] bool refers_to(std::string_view symbol) const;
  /// Whether it calls a function that writes output.
  [[nodiscard]] bool may_print() const;
  /// Whether its kernels may take memory from a heap.
  [[nodiscard]] bool may_allocate() const;
  /// Empty if the file has no bytes under that name.
  [[nodiscard]] Bytes section_named(std::string_view name) const;

 private:
  [[nodiscard]] bool refers_to_any(const std::function<bool(std::string_view)>& is_sought) const;
  [[nodiscard]] Elf64_Shdr section(std::size_t index) const;
  [[nodiscard]] std::string_view name_of(const Elf64_Shdr& section) const;
  [[nodiscard]] Bytes contents(const Elf64_Shdr& section) const;

  Bytes bytes_;
  Elf64_Ehdr header_{};
};

/// Only Sluice's device library has this variable.
inline constexpr const char* kRecordForEachTeam = "__sluice_record_for_each_team";

/// Starts the wrapper that clang puts around each image in a program's file.
inline constexpr std::string_view kWrapperMagic = "\x10\xFF\x10\xAD";

/// Clang 17 and before register an image together with its wrapper.
bool is_wrapped(ElfImage::Bytes bytes);

/// The ELF machine that an image of LLVM bitcode is meant for; empty if it is not bitcode.
std::optional<unsigned> bitcode_machine(ElfImage::Bytes bytes);

}  // namespace sluice::backend
