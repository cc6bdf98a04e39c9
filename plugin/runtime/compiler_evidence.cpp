#include "runtime/compiler_evidence.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "backend/image_bytes.h"
#include "support/error.h"
#include "support/mapped_file.h"

namespace sluice {
namespace {

using backend::ElfImage;
using backend::image_bytes::as_text;

/// Each object's compiler names itself in `.comment`, as in "Ubuntu clang version 18.1.3 (1)".
void add_named_releases(const ElfImage& file, std::set<unsigned>& releases) {
  const std::string_view text = as_text(file.section_named(".comment"));
  for (const std::string_view lead : {"clang version ", "flang version "}) {
    for (auto at = text.find(lead); at != std::string_view::npos; at = text.find(lead, at + 1)) {
      unsigned release = 0;
      if (std::from_chars(text.begin() + at + lead.size(), text.end(), release).ec == std::errc{})
        releases.insert(std::max(release, kCompilerAbis.front().release));
    }
  }
}

struct Evidence {
  std::set<unsigned> releases;
  std::set<std::size_t> kernel_environment_bytes;
};

// What cannot be read is no evidence. A damaged image is reported when a device needs it.
// NOLINTBEGIN(bugprone-empty-catch)
Evidence gather_evidence(const Program& program, const std::string& path) {
  Evidence found;
  for (const auto bytes : program.images) {
    try {
      const ElfImage image(bytes);
      add_named_releases(image, found.releases);
      if (!found.releases.empty() || !found.kernel_environment_bytes.empty()) continue;
      for (const auto& [name, value] : image.variables()) {
        if (name.ends_with("_kernel_environment"))
          found.kernel_environment_bytes.insert(value.size());
      }
    } catch (const Error&) {
    }
  }
  // A GPU's image names no compiler. The file also names those of objects without offload code.
  try {
    if (found.releases.empty())
      add_named_releases(ElfImage(MappedFile(path).bytes()), found.releases);
  } catch (const Error&) {
  }
  return found;
}
// NOLINTEND(bugprone-empty-catch)

}  // namespace

void identify_compilers(Program& program, const std::string& path) {
  if (std::ranges::any_of(program.images, backend::is_wrapped)) {
    program.unsupported = concat("was linked by clang 17 or before; ", kUseServedCompiler);
    return;
  }
  const Evidence evidence = gather_evidence(program, path);
  const Compilers by_kernels = program.compilers.where([&](const CompilerAbi& abi) {
    return evidence.kernel_environment_bytes.contains(abi.kernel_environment_bytes);
  });
  if (!by_kernels.empty()) program.compilers = by_kernels;
  const Compilers by_name = program.compilers.where(
      [&](const CompilerAbi& abi) { return evidence.releases.contains(abi.release); });
  if (!by_name.empty()) {
    program.compilers = by_name;
  } else if (!evidence.releases.empty() &&
             *evidence.releases.rbegin() > kCompilerAbis.back().release) {
    program.unsupported = concat("was compiled by clang ", *evidence.releases.rbegin(),
                                 ", which is newer than this Sluice; ", kUseServedCompiler);
  }
}

std::string describe(Compilers compilers) {
  std::string text;
  for (const CompilerAbi& abi : kCompilerAbis) {
    if (compilers.with(&CompilerAbi::release, abi.release).empty()) continue;
    const bool is_last =
        compilers.where([&](const CompilerAbi& other) { return other.release > abi.release; })
            .empty();
    const char* const between = is_last ? " or " : ", ";
    text += concat(text.empty() ? "clang " : between, abi.release);
  }
  return text;
}

}  // namespace sluice
