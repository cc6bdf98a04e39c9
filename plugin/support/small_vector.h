#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "support/lifetime.h"

namespace sluice {
namespace detail {

template <class T, std::size_t Count>
struct InlineStorage : Immovable {
  alignas(T) std::array<std::byte, Count * sizeof(T)> bytes;
};

/// Serves the vector's first request, which is the only one that is so small, from the storage.
template <class T, std::size_t Count>
struct InlineAllocator {
  // NOLINTBEGIN(readability-identifier-naming)
  using value_type = T;
  template <class Other>
  struct rebind {
    using other = InlineAllocator<Other, Count>;
  };
  // NOLINTEND(readability-identifier-naming)

  T* allocate(std::size_t count) {
    return count <= Count ? static_cast<T*>(storage) : std::allocator<T>().allocate(count);
  }
  void deallocate(T* memory, std::size_t count) {
    if (count > Count) std::allocator<T>().deallocate(memory, count);
  }
  bool operator==(const InlineAllocator&) const = default;

  void* storage;
};

}  // namespace detail

/// A vector that allocates nothing for its first `Count` elements. It saves several allocations for
/// each region, and offers only what leaves its storage in place.
template <class T, std::size_t Count>
class SmallVector : detail::InlineStorage<T, Count>,
                    std::vector<T, detail::InlineAllocator<T, Count>> {
  using Base = std::vector<T, detail::InlineAllocator<T, Count>>;

 public:
  // With `reserve` inlined, this comes down to a few stores.
  [[gnu::flatten]] SmallVector() : Base(detail::InlineAllocator<T, Count>{this->bytes.data()}) {
    reserve(Count);
  }

  using Base::assign;
  using Base::back;
  using Base::begin;
  using Base::capacity;
  using Base::clear;
  using Base::data;
  using Base::emplace_back;
  using Base::empty;
  using Base::end;
  using Base::erase;
  using Base::push_back;
  using Base::reserve;
  using Base::resize;
  using Base::size;
  using Base::operator[];
};

}  // namespace sluice
