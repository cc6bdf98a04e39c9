#include "support/origin.h"

#include <cxxabi.h>

#include <charconv>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>

#include "support/lifetime.h"
#include "support/text.h"

namespace sluice {
namespace {

/// Counts from 0. Empty if clang did not know it.
std::string_view field(const char* text, int index) {
  if (text == nullptr || *text != ';') return {};
  std::string_view rest = text + 1;
  for (; index > 0; --index) {
    const std::size_t end = rest.find(';');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  rest = rest.substr(0, rest.find(';'));
  return rest == "unknown" ? std::string_view{} : rest;
}

/// Which field of a mapped item's name has its file. Clang puts the expression first, and flang the
/// file; a Fortran name has neither a dot nor a slash.
int file_field(const char* name) {
  constexpr auto kNowhere = std::string_view::npos;
  return field(name, 0).find('.') != kNowhere && field(name, 1).find_first_of("./") == kNowhere ? 0
                                                                                                : 1;
}

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

unsigned leading_number(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// From "__omp_offloading_<device>_<file>_<function>_l<line>[_<count>]".
SourcePosition position_of_kernel(std::string_view name) {
  constexpr std::string_view kPrefix = "__omp_offloading_";
  const std::size_t file = name.find('_', kPrefix.size());
  const std::size_t function = name.find('_', file + 1) + 1;
  const std::size_t line = name.rfind("_l");
  if (!name.starts_with(kPrefix) || line == std::string_view::npos || line < function) {
    return {.file = {}, .function = demangled(std::string(name))};
  }
  return {.file = {},
          .function = demangled(std::string(name.substr(function, line - function))),
          .line = leading_number(name.substr(line + 2))};
}

struct KeptTexts {
  std::mutex mutex;
  std::set<std::string, std::less<>> texts;  // Guarded by mutex.
};

}  // namespace

SourcePosition Site::position() const {
  if (const std::string_view file = field(location, 0); !file.empty()) {
    return {file, std::string(field(location, 1)), leading_number(field(location, 2))};
  }
  return kernel == nullptr ? SourcePosition{} : position_of_kernel(kernel);
}

std::string Site::describe() const {
  const auto [file, function, line] = position();
  if (!file.empty()) return concat(construct, " at ", file, ':', field(location, 2));
  if (kernel == nullptr) return construct;
  return concat(construct, " in ", function, line > 0 ? concat(" at line ", line) : "");
}

std::string expression_in(const char* name) {
  return name != nullptr && *name != ';' ? demangled(name)
                                         : std::string(field(name, 1 - file_field(name)));
}

std::string describe_memory(const char* name, const void* begin, std::size_t bytes) {
  std::string extent = concat(bytes, " bytes at ", begin);
  const std::string expression = expression_in(name);
  if (expression.empty()) return extent;
  if (*name == ';')
    extent += concat(", declared at ", field(name, file_field(name)), ':', field(name, 2));
  return concat('\'', expression, "' (", extent, ')');
}

const char* keep_for_good(const char* text) {
  if (text == nullptr) return nullptr;
  auto& kept = immortal<KeptTexts>();
  const std::lock_guard lock(kept.mutex);
  const auto found = kept.texts.find(text);
  return (found != kept.texts.end() ? found : kept.texts.emplace(text).first)->c_str();
}

}  // namespace sluice
