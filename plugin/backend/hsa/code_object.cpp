#include "backend/hsa/code_object.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <ranges>

#include "backend/image_bytes.h"
#include "support/error.h"

namespace sluice::backend::hsa {
namespace {

using Hidden = KernelLayout::Hidden;
using nlohmann::json;

/// The metadata is a note in the format MessagePack.
ElfImage::Bytes metadata_of(const ElfImage& image) {
  constexpr Elf64_Word kMetadataNote = 32;
  const auto padded = [](std::size_t bytes) { return (bytes + 3) / 4 * 4; };
  const ElfImage::Bytes notes = image.section_named(".note");
  for (std::size_t at = 0; at < notes.size();) {
    const auto note = image_bytes::read<Elf64_Nhdr>(notes, at);
    at += sizeof note + padded(note.n_namesz);
    if (note.n_type == kMetadataNote) return image_bytes::slice(notes, at, note.n_descsz);
    at += padded(note.n_descsz);
  }
  throw Error("the device image has no metadata");
}

void note_argument(const json& argument, KernelLayout& layout) {
  constexpr std::array<std::pair<std::string_view, Hidden::Kind>, 4> kPrefixes{
      {{"hidden_block_count_", Hidden::Kind::teams},
       {"hidden_group_size_", Hidden::Kind::threads},
       {"hidden_grid_dims", Hidden::Kind::dimensions},
       {"hidden_dynamic_lds_size", Hidden::Kind::shared_bytes}}};
  const auto kind = argument.at(".value_kind").get<std::string>();
  const auto offset = argument.at(".offset").get<std::uint32_t>();
  const auto bytes = argument.at(".size").get<std::uint32_t>();
  if (std::size_t{offset} + bytes > layout.block_bytes)
    throw Error("the device image is damaged: an argument lies outside its kernel's");
  if (!kind.starts_with("hidden_"))
    layout.explicit_bytes = std::max(layout.explicit_bytes, offset + bytes);
  for (const auto& [prefix, known] : kPrefixes) {
    if (!kind.starts_with(prefix)) continue;
    const std::size_t dimension = kind.ends_with("_z") ? 2 : kind.ends_with("_y") ? 1 : 0;
    layout.hidden.push_back({known, dimension, offset, std::min<std::size_t>(bytes, 4)});
  }
}

KernelLayout layout_of(const json& kernel) {
  KernelLayout layout{.descriptor = kernel.at(".symbol"),
                      .block_bytes = kernel.at(".kernarg_segment_size"),
                      .hidden = {},
                      .shared_bytes = kernel.at(".group_segment_fixed_size"),
                      .stack_bytes = kernel.at(".private_segment_fixed_size"),
                      .has_dynamic_stack = kernel.value(".uses_dynamic_stack", false),
                      .max_threads = kernel.at(".max_flat_workgroup_size"),
                      .registers = kernel.at(".vgpr_count")};
  for (const json& argument : kernel.value(".args", json::array())) note_argument(argument, layout);
  return layout;
}

}  // namespace

void KernelLayout::write_arguments(const Launch& launch, std::byte* block) const {
  std::fill_n(block, block_bytes, std::byte{0});
  std::copy_n(launch.arguments.begin(),
              std::min<std::size_t>(launch.arguments.size(), explicit_bytes), block);
  const Geometry& geometry = launch.geometry;
  for (const Hidden& each : hidden) {
    // By Hidden::Kind. The processors are little-endian, so a shorter argument takes the low bytes.
    const std::array<std::uint32_t, 4> values{geometry.teams[each.dimension],
                                              geometry.threads[each.dimension],
                                              dimensions_of(geometry), geometry.shared_bytes};
    std::memcpy(block + each.offset, &values[static_cast<std::size_t>(each.kind)], each.bytes);
  }
}

std::map<std::string, KernelLayout> read_kernels(const ElfImage& image) {
  if (const unsigned version = image.code_object_version(); version != 5 && version != 6) {
    throw Error(Error::Cause::unserved_feature, "the device image is a code object of version ",
                version, ", but Sluice serves 5 and 6; build with -mcode-object-version=5");
  }
  std::map<std::string, KernelLayout> kernels;
  try {
    const json all = json::from_msgpack(image_bytes::as_text(metadata_of(image)));
    for (const json& kernel : all.at("amdhsa.kernels"))
      kernels[kernel.at(".name")] = layout_of(kernel);
  } catch (const json::exception& error) {
    throw Error("the metadata of the device image is damaged: ", error.what());
  }
  return kernels;
}

// An image that leaves a feature open runs with either setting, but one that names it is better.
unsigned fit(const ElfImage& image, std::string_view target) {
  if (image.machine() != EM_AMDGPU) return 0;
  const auto parts_of = [](std::string_view text) {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(text, ':'))
      parts.emplace_back(part.begin(), part.end());
    return parts;
  };
  const std::vector<std::string> offered = parts_of(target);
  const std::vector<std::string> needed = parts_of(image.architecture());
  const auto is_offered = [&](const std::string& part) {
    return std::ranges::count(offered, part) > 0;
  };
  return std::ranges::all_of(needed, is_offered) ? static_cast<unsigned>(needed.size()) : 0;
}

std::uint16_t dimensions_of(const Geometry& geometry) {
  const auto is_used = [&](std::size_t i) {
    return geometry.teams[i] > 1 || geometry.threads[i] > 1;
  };
  return is_used(2) ? 3 : is_used(1) ? 2 : 1;
}

}  // namespace sluice::backend::hsa
