#include "support/origin.h"

#include <cxxabi.h>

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

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

/// From "__omp_offloading_<device>_<file>_<function>_l<line>[_<count>]".
std::string describe_kernel(std::string_view name) {
  constexpr std::string_view kPrefix = "__omp_offloading_";
  const std::size_t file = name.find('_', kPrefix.size());
  const std::size_t function = name.find('_', file + 1) + 1;
  const std::size_t line = name.rfind("_l");
  if (!name.starts_with(kPrefix) || line == std::string_view::npos || line < function) {
    return concat(" in ", demangled(std::string(name)));
  }
  const std::string_view digits = name.substr(line + 2);
  return concat(" in ", demangled(std::string(name.substr(function, line - function))), " at line ",
                digits.substr(0, digits.find('_')));
}

struct KeptTexts {
  std::mutex mutex;
  std::set<std::string> texts;  // Guarded by mutex.
};

}  // namespace

std::string Site::describe() const {
  if (const std::string_view file = field(location, 0); !file.empty()) {
    return concat(construct, " at ", file, ':', field(location, 2));
  }
  return kernel == nullptr ? construct : construct + describe_kernel(kernel);
}

std::string describe_memory(const char* name, const void* begin, std::size_t bytes) {
  std::string extent = concat(bytes, " bytes at ", begin);
  if (name != nullptr && *name != ';') return concat('\'', demangled(name), "' (", extent, ')');
  if (field(name, 0).empty()) return extent;
  return concat('\'', field(name, 0), "' (", extent, ", declared at ", field(name, 1), ':',
                field(name, 2), ')');
}

const char* keep_for_good(const char* text) {
  if (text == nullptr) return nullptr;
  auto& kept = immortal<KeptTexts>();
  const std::lock_guard lock(kept.mutex);
  return kept.texts.emplace(text).first->c_str();
}

}  // namespace sluice
