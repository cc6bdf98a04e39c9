#include <cstdlib>
#include <iomanip>

#include "backend/discovery.h"
#include "cli/commands.h"
#include "support/error.h"
#include "support/options.h"

namespace sluice::cli {
namespace {

void print_devices(std::ostream& out, const char* title, backend::Backends (*discover)()) {
  out << '\n' << title << '\n';
  try {
    int number = 0;
    for (const auto& device : discover())
      out << "  " << number++ << ": " << device->description().summary() << '\n';
  } catch (const Error& error) {
    out << "  none: " << error.what() << '\n';
  }
}

void print_options(std::ostream& out) {
  constexpr int kNameWidth = 42;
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

}  // namespace

void print_info(std::ostream& out) {
  options();  // A value that would stop a program stops this too, with the same message.
  out << "Sluice " SLUICE_VERSION_TEXT "\n";
  print_devices(out, "CUDA devices, for programs with an image that fits", backend::cuda_devices);
  print_devices(out, "Host devices, otherwise, for programs with an x86_64 image",
                backend::host_devices);
  print_options(out);
}

}  // namespace sluice::cli
