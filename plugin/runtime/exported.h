#pragma once

/// Marks a function of the C ABI. It also has to be listed in exports.map.
#define SLUICE_EXPORT extern "C" __attribute__((visibility("default")))
