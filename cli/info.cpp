#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cctype>
#include <cstdlib>
#include <iomanip>
#include <set>

#include "backend/platform.h"
#include "cli/commands.h"
#include "cli/embedded_images.h"
#include "cli/program_file.h"
#include "runtime/compiler_evidence.h"
#include "runtime/selection.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/options.h"
#include "support/processor.h"

namespace sluice::cli {
namespace {

using backend::Backends;

/// Shows which file the loader chose, as a stub or an old copy may come before the real driver.
void print_loaded_driver(std::ostream& out) {
  void* const handle = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  link_map* library = nullptr;
  if (handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) == 0) {
    out << "  driver: " << library->l_name << '\n';
  }
}

std::string condition_of(const backend::Platform& platform) {
  if (platform.why_not_automatic != nullptr) return concat("with SLUICE_BACKEND=", platform.name);
  if (platform.choice != BackendChoice::host) return "for programs with an image that fits";
  return concat("otherwise, for programs with an ", processor::kName, " image");
}

Backends print_devices(std::ostream& out, const backend::Platform& platform) {
  std::string title = platform.title;
  title.front() = static_cast<char>(std::toupper(title.front()));
  out << '\n' << title << " devices, " << condition_of(platform) << '\n';
  Backends devices;
  try {
    devices = platform.find_devices();
  } catch (const Error& error) {
    out << "  none: " << error.what() << '\n';
  }
  int number = 0;
  for (const auto& device : devices)
    out << "  " << number++ << ": " << device->description().summary() << '\n';
  if (platform.choice == BackendChoice::cuda) print_loaded_driver(out);
  return devices;
}

void print_options(std::ostream& out) {
  constexpr int kNameWidth = 45;
  constexpr int kValueWidth = 16;
  out << "\nOptions\n" << std::left;
  for (const OptionSpec& option : option_table()) {
    const char* const value = std::getenv(option.name);
    const bool is_set = value != nullptr && *value != '\0';
    out << "  " << std::setw(kNameWidth) << option.name << std::setw(kValueWidth)
        << (is_set ? concat(value, " (set)") : option.default_text) << ' ' << option.meaning
        << '\n';
  }
}

std::vector<EmbeddedImage> images_in(const MappedFile& file, const std::string& path) {
  try {
    return embedded_images(file.bytes());
  } catch (const Error& error) {
    throw error.in(path);
  }
}

std::string architecture_of(const EmbeddedImage& image) {
  try {
    return backend::ElfImage(image.bytes).architecture();
  } catch (const Error&) {
    return backend::bitcode_machine(image.bytes) ? "LLVM bitcode" : "damaged";
  }
}

void print_fit(std::ostream& out, const Program& program, const Backends& devices) {
  std::set<std::string> verdicts;  // Devices of one model share theirs.
  for (const auto& device : devices) {
    try {
      verdicts.insert(concat("fits: ", device->description().name, " runs the ",
                             program.image_for(*device).architecture(), " image"));
    } catch (const Error& error) {
      verdicts.insert(concat("does not fit: ", error.what()));
    }
  }
  for (const std::string& verdict : verdicts) out << "  " << verdict << '\n';
}

/// Returns whether the runtime would choose any device.
bool print_selection(std::ostream& out, const Program& program) {
  try {
    const auto [devices, complaint] = select_devices(std::array{&program});
    if (!devices.empty()) {
      out << "It would use " << devices.size() << ' '
          << std::ranges::find(backend::platforms(), devices.front()->description().elf_machine,
                               &backend::Platform::elf_machine)
                 ->title
          << (devices.size() == 1 ? " device.\n" : " devices.\n");
      return true;
    }
    if (options().offload == OffloadPolicy::mandatory) {
      throw Error("OMP_TARGET_OFFLOAD is mandatory, but ", complaint);
    }
    out << "It would use no device, and run its regions on the host: "
        << (complaint.empty() ? "OMP_TARGET_OFFLOAD is disabled" : complaint) << '\n';
  } catch (const Error& error) {
    out << "It would stop: " << error.what() << '\n';
  }
  return false;
}

}  // namespace

void print_machine_info(std::ostream& out) {
  options();  // A value that would stop a program stops this too, with the same message.
  out << "Sluice " SLUICE_VERSION_TEXT "\n";
  for (const backend::Platform& platform : backend::platforms()) print_devices(out, platform);
  print_options(out);
}

bool print_program_info(std::ostream& out, const std::string& name) {
  options();
  const std::string path = locate_program(name);
  const MappedFile file(path);
  const std::vector<EmbeddedImage> images = images_in(file, path);
  if (images.empty()) {
    out << path << " has no OpenMP offload images. If its regions are in a shared library, "
        << "name that;\notherwise build it with clang's --offload-arch or -fopenmp-targets.\n";
    return false;
  }

  Program program;
  program.file = path;
  out << "Offload images in " << path << '\n';
  for (const EmbeddedImage& image : images) {
    out << "  " << image.target << ", " << architecture_of(image) << ", " << image.bytes.size()
        << " bytes\n";
    program.images.push_back(image.bytes);
  }
  identify_compilers(program, path);
  if (const auto release = program.compilers.common(&CompilerAbi::release)) {
    out << "  compiled by clang " << *release;
    if (*release == kCompilerAbis.front().release)
      out << " or before, so Sluice serves it only if a later clang has linked it";
    out << '\n';
  }
  for (const backend::Platform& platform : backend::platforms()) {
    if (platform.why_not_automatic == nullptr || program.targets(platform.elf_machine))
      print_fit(out, program, print_devices(out, platform));
  }
  out << '\n';
  return print_selection(out, program);
}

}  // namespace sluice::cli
