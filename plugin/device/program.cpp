#include "device/program.h"

#include <algorithm>
#include <optional>

#include "support/error.h"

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

}  // namespace

ElfImage Program::image_for(const backend::Backend& device) const {
  if (!unsupported.empty()) throw Error(file, ' ', unsupported);
  const auto [readable, complaint] = read_images(*this);
  const auto fit = [&](const ElfImage& image) { return device.fit(image); };
  const auto best = std::ranges::max_element(readable, {}, fit);
  if (best != readable.end() && fit(*best) > 0) return *best;
  if (!complaint.empty()) throw Error(file, ": ", complaint);

  std::string built_for;
  for (const ElfImage& image : readable) {
    built_for += concat(built_for.empty() ? "" : " and ", image.architecture());
  }
  const backend::Description& description = device.description();
  throw Error(file, " was built for ", built_for.empty() ? "no device" : built_for, ", but ",
              description.name, " needs ", description.architecture);
}

bool Program::has_image_for(const backend::Backend& device) const {
  return unsupported.empty() &&
         std::ranges::any_of(read_images(*this).readable,
                             [&](const ElfImage& image) { return device.fit(image) > 0; });
}

bool Program::targets(unsigned machine) const {
  return std::ranges::any_of(read_images(*this).readable,
                             [&](const ElfImage& image) { return image.machine() == machine; });
}

}  // namespace sluice
