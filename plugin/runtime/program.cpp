#include "runtime/program.h"

#include <algorithm>

#include "support/error.h"
#include "support/processor.h"

namespace sluice {
namespace {

using backend::ElfImage;

struct Images {
  std::vector<ElfImage> readable;
  std::string complaint;  // About one of the others.
};

Images read_images(const Program& program) {
  Images images;
  for (const auto bytes : program.images) {
    try {
      images.readable.emplace_back(bytes);
    } catch (const Error& error) {
      images.complaint = error.what();
    }
  }
  return images;
}

bool has_bitcode_for(const Program& program, unsigned machine) {
  return std::ranges::count(program.images, machine, backend::bitcode_machine) > 0;
}

/// This reads all that will be read of the image, so it is also where damage is found.
bool calls_host(const ElfImage& image, const std::string& file) {
  try {
    static_cast<void>(image.variables());
    // LLVM's device library can define the symbol whether or not anything uses it.
    return image.refers_to("__llvm_rpc_client");
  } catch (const Error& error) {
    throw error.in(file);
  }
}

[[noreturn]] void explain_misfit(const Program& program, const Images& images,
                                 const backend::Description& device) {
  if (!images.complaint.empty()) {
    const bool needs_jit = has_bitcode_for(program, device.elf_machine);
    throw Error(needs_jit ? Error::Cause::unserved_feature : Error::Cause::other, program.file,
                ": ", images.complaint);
  }
  std::string built_for;
  for (const ElfImage& image : images.readable) {
    built_for += concat(built_for.empty() ? "" : " and ", image.architecture());
  }
  throw Error(program.file, " was built for ", built_for.empty() ? "no device" : built_for,
              ", but ", device.name, " needs ", device.architecture, "; build with ",
              device.is_host ? concat("-fopenmp-targets=", processor::kTriple)
                             : concat("--offload-arch=", device.architecture));
}

}  // namespace

ElfImage Program::image_for(const backend::Backend& device) const {
  if (!unsupported.empty()) throw Error(file, ' ', unsupported);
  const Images found = read_images(*this);
  const auto fit = [&](const ElfImage& image) { return device.fit(image); };
  const auto best = std::ranges::max_element(found.readable, {}, fit);
  if (best == found.readable.end() || fit(*best) == 0) {
    explain_misfit(*this, found, device.description());
  }
  if (calls_host(*best, file)) {
    throw Error(Error::Cause::unserved_feature, file,
                " calls the host through the GPU libc's RPC, which Sluice does not serve; "
                "compile and link it with -nogpulibc, so that printf and assert use the driver");
  }
  return *best;
}

bool Program::has_image_for(const backend::Backend& device) const {
  try {
    static_cast<void>(image_for(device));
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool Program::targets(unsigned machine) const {
  return has_bitcode_for(*this, machine) ||
         std::ranges::count(read_images(*this).readable, machine, &ElfImage::machine) > 0;
}

}  // namespace sluice
