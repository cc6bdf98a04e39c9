#include "transfer/section.h"

#include <algorithm>
#include <span>

namespace sluice {
namespace {

using Axis = Section::Axis;

/// Makes the axis part of the shape, if the result is still a rectangle.
bool try_absorb(backend::Shape& shape, const Axis& axis) {
  if (axis.count == 1) return true;
  if (shape.rows > 1) {
    const bool continues = axis.to_stride == shape.rows * shape.to_pitch &&
                           axis.from_stride == shape.rows * shape.from_pitch;
    if (continues) shape.rows *= axis.count;
    return continues;
  }
  if (axis.to_stride == shape.bytes && axis.from_stride == shape.bytes) {
    shape.bytes *= axis.count;
  } else {
    shape = {shape.bytes, axis.count, axis.to_stride, axis.from_stride};
  }
  return true;
}

void repeat(std::span<const Axis> axes, std::size_t to_offset, std::size_t from_offset,
            const backend::Shape& shape, const Section::Visit& visit) {
  if (axes.empty()) {
    visit(to_offset, from_offset, shape);
    return;
  }
  const Axis& axis = axes.front();
  for (std::size_t i = 0; i < axis.count; ++i) {
    repeat(axes.subspan(1), to_offset + (i * axis.to_stride), from_offset + (i * axis.from_stride),
           shape, visit);
  }
}

}  // namespace

void Section::for_each_rectangle(const Visit& visit) const {
  if (element_bytes == 0 || std::ranges::count(axes, 0U, &Axis::count) > 0) return;
  backend::Shape shape{.bytes = element_bytes};
  std::span<const Axis> outer = axes;
  while (!outer.empty() && try_absorb(shape, outer.back())) outer = outer.first(outer.size() - 1);
  repeat(outer, 0, 0, shape, visit);
}

}  // namespace sluice
