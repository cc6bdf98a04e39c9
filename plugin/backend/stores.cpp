#include "backend/stores.h"

#include <cassert>
#include <cstring>

#include "support/address.h"

namespace sluice::backend {

std::byte* Stores::try_add(void* to, std::size_t bytes) {
  assert(to != nullptr);
  if (room_for(bytes) > kMostBytes - used_bytes_) return nullptr;
  std::uint64_t* const store = &words_[used_bytes_ / kWordBytes];
  used_bytes_ += room_for(bytes);
  store[0] = address_of(to);
  store[1] = bytes;
  return reinterpret_cast<std::byte*>(store + 2);
}

bool Stores::try_add_indirect(void* to, const void* from, std::size_t bytes) {
  assert(bytes <= kMostBytes);
  const std::size_t first = used_bytes_ / kWordBytes;
  if (try_add(to, kWordBytes) == nullptr) return false;
  words_[first + 1] = bytes | kStoreIsIndirect;
  words_[first + 2] = address_of(from);
  return true;
}

void Stores::carry_out(Arguments arguments) {
  for (std::array<std::uint64_t, 3> store{}; arguments.size() >= sizeof store;) {
    std::memcpy(store.data(), arguments.data(), sizeof store);
    const auto [to, count, from] = store;
    if (to == 0) return;
    const bool is_indirect = (count & kStoreIsIndirect) != 0;
    std::memcpy(pointer_to(to), is_indirect ? pointer_to(from) : &arguments[2 * kWordBytes],
                count & ~kStoreIsIndirect);
    arguments = arguments.subspan(room_for(is_indirect ? kWordBytes : count));
  }
}

}  // namespace sluice::backend
