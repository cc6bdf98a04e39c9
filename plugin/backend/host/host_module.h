#pragma once

#include "backend/backend.h"

namespace sluice::backend::host {

/// Loads a private copy of the image, so that each host device has its own variables.
std::unique_ptr<Module> load_host_module(const ElfImage& image);

/// Whether the dynamic loader's name for an object is that of such a copy.
bool is_host_module_path(std::string_view path);

}  // namespace sluice::backend::host
