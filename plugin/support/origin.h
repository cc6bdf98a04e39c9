#pragma once

#include <string>
#include <string_view>

// Where things come from in the source, for messages. The texts lie in the memory of the module
// that they describe, and are null or say "unknown" unless it was compiled with -g.
namespace sluice {

/// What is not known is empty, or 0.
struct SourcePosition {
  std::string_view file;
  std::string function;
  unsigned line = 0;
};

/// A construct, or a routine that maps memory.
struct Site {
  const char* construct = "";
  const char* location = nullptr;  // ";file;function;line;column;;"
  const char* kernel = nullptr;    // Its name has a function and a line even without -g.

  [[nodiscard]] SourcePosition position() const;
  /// "target data at solver.c:12".
  [[nodiscard]] std::string describe() const;
  bool operator==(const Site&) const = default;
};

/// "v[0:4]", or empty. `name` is ";expression;file;line;column;;" or a symbol.
std::string expression_in(const char* name);

/// "'v[0:4]' (16 bytes at 0x1000, declared at solver.c:7)", or as much of that as is known.
std::string describe_memory(const char* name, const void* begin, std::size_t bytes);

/// A copy that outlives its module. Equal texts share one.
const char* keep_for_good(const char* text);

}  // namespace sluice
