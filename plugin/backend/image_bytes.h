#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

#include "support/error.h"

/// Reads of an image's bytes that throw rather than leave them.
namespace sluice::backend::image_bytes {

using Bytes = std::span<const std::byte>;

inline Bytes slice(Bytes bytes, std::size_t offset, std::size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error("the device image is damaged: it refers to bytes beyond its end");
  }
  return bytes.subspan(offset, size);
}

template <class Record>
Record read(Bytes bytes, std::size_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string_view string_at(Bytes strings, std::size_t offset) {
  const std::string_view rest = as_text(strings).substr(slice(strings, 0, offset).size());
  return rest.substr(0, rest.find('\0'));
}

}  // namespace sluice::backend::image_bytes
