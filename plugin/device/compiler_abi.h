#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace sluice {

/// Where a kernel has the parameter for its launch environment.
enum class EnvironmentPlace : std::uint8_t { none, first, last };

/// What one release of clang, and the flang that comes with it, passes to the runtime.
struct CompilerAbi {
  unsigned release;
  std::size_t entry_bytes;
  std::uint32_t arguments_version;
  /// Where it is last, the host device's kernels take one array of the arguments' addresses.
  EnvironmentPlace environment_place;
  /// Of `<kernel>_kernel_environment`, which only a GPU's image has.
  std::size_t kernel_environment_bytes;
  bool describes_strided_members;
  /// Whether a strided section's lower bounds count bytes, and not strides or elements.
  bool has_offsets_in_bytes;
  /// Whether `<<<...>>>` passes the arguments' addresses, and not their bytes and length.
  bool passes_argument_addresses;
};

// clang-format off
/// The first row also stands for earlier releases. Only their objects are served, not their links.
inline constexpr auto kCompilerAbis = std::to_array<CompilerAbi>({
    // release, entry, version, environment,  its bytes, members, offsets, addresses
    {17,        32,    2,       EnvironmentPlace::none,   0, false, false, false},
    {18,        32,    2,       EnvironmentPlace::first, 48, false, false, false},
    {19,        32,    3,       EnvironmentPlace::first, 48, false, false, false},
    {20,        56,    3,       EnvironmentPlace::first, 48, false, false, false},
    {21,        56,    3,       EnvironmentPlace::first, 48, false, false, false},
    {22,        56,    3,       EnvironmentPlace::first, 48, true,  false, false},
    {23,        56,    5,       EnvironmentPlace::last,  40, true,  true,  true},
});
// clang-format on

/// For messages.
inline constexpr const char* kUseServedCompiler = "use clang 18 to 23";

/// The rows of `kCompilerAbis` that the evidence so far leaves possible. At first that is all.
class Compilers {
 public:
  template <class Test>
  [[nodiscard]] constexpr Compilers where(const Test& is_possible) const {
    Compilers left = *this;
    for (std::size_t row = 0; row < kCompilerAbis.size(); ++row) {
      if (!is_possible(kCompilerAbis[row])) left.rows_ &= ~(1U << row);
    }
    return left;
  }

  template <class Value>
  [[nodiscard]] constexpr Compilers with(Value CompilerAbi::* column, Value value) const {
    return where([&](const CompilerAbi& abi) { return abi.*column == value; });
  }

  [[nodiscard]] constexpr bool empty() const { return rows_ == 0; }

  /// What they all have in that column. Empty if they differ, or if there are none.
  template <class Value>
  [[nodiscard]] constexpr std::optional<Value> common(Value CompilerAbi::* column) const {
    std::optional<Value> value;
    for (std::size_t row = 0; row < kCompilerAbis.size(); ++row) {
      if ((rows_ & (1U << row)) == 0) continue;
      if (value && *value != kCompilerAbis[row].*column) return std::nullopt;
      value = kCompilerAbis[row].*column;
    }
    return value;
  }

 private:
  std::uint32_t rows_ = (1U << kCompilerAbis.size()) - 1;
};

}  // namespace sluice
