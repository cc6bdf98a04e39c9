#pragma once

#include <elf.h>

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace simulated {

/// A loaded copy of an x86_64 image, whichever machine its header names. It is made and destroyed
/// without the lock, since that calls the system's loader.
class Twin {
 public:
  struct Symbol {
    void* address;
    std::size_t bytes;
    bool is_function;
  };

  explicit Twin(const void* image);
  Twin(const Twin&) = delete;
  ~Twin();

  [[nodiscard]] bool is_loaded() const { return library_ != nullptr; }
  /// What it exports.
  [[nodiscard]] const std::map<std::string, Symbol>& symbols() const { return symbols_; }

 private:
  template <class Record>
  [[nodiscard]] std::span<const Record> records(const Elf64_Shdr& section) const;
  [[nodiscard]] std::span<const Elf64_Shdr> sections() const;
  [[nodiscard]] const char* name_of(const Elf64_Sym& symbol, const Elf64_Shdr& table) const;
  [[nodiscard]] std::string path() const;
  void read_exports(const Elf64_Shdr& table, std::byte* base);
  void bind_imports(const Elf64_Shdr& relocations, std::byte* base) const;

  std::vector<std::byte> image_;
  int file_ = -1;
  void* library_ = nullptr;
  std::map<std::string, Symbol> symbols_;
};

}  // namespace simulated
