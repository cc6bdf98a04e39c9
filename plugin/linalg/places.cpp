#include "linalg/places.h"

namespace sluice::linalg {

bool Places::locate(Call& call) {
  bool touches_host = false;
  for (std::size_t i = 0; i < kMostOperands; ++i) {
    const Operand& operand = call.form.operands[i];
    if (operand.bytes == 0) continue;
    const void* const address = call.first.operands[i];
    const Place place = own_place_of(operand.name, address, known_[i]);
    if (place == Place::ordinary && device_.refuses_host_memory()) {
      forget();  // The program may pin it and try again.
      throw Error(Error::Cause::bad_argument, operand.name, " is ", address,
                  ", which is host memory that device ", device_.number(),
                  " cannot reach; pass the device address, as from omp_get_mapped_ptr");
    }
    touches_host |= place != Place::device;
  }
  if (const void* const result = call.first.result) {
    call.form.result_place = own_place_of(call.form.result == Result::info ? "info" : "result",
                                          result, known_.back()) == Place::device
                                 ? ResultPlace::device
                                 : ResultPlace::host;
  }
  return touches_host;
}

bool Places::touches_host(const Copy& copy) {
  return place_of(copy.from, known_[0]) != Place::device ||
         place_of(copy.to, known_[1]) != Place::device;
}

// Peer access would make it work, slowly, on some machines and not on others.
Places::Place Places::own_place_of(const char* name, const void* pointer, Known& known) {
  if (place_of(pointer, known) != Place::other_device) return known.place;
  throw Error(Error::Cause::bad_argument, name, " is memory of device ",
              std::exchange(known, {}).device, ", but the queue is on device ", device_.number());
}

Places::Place Places::place_of(const void* pointer, Known& known) {
  constexpr Address kPageBytes = 4096;
  const Address address = address_of(pointer);
  if (known.begin <= address && address < known.end) return known.place;
  backend::Backend& backend = device_.backend();
  if (const auto memory = backend.classify(pointer)) {
    const Device& owner = device_.owner_of(*memory);
    const Place on_device = &owner == &device_ ? Place::device : Place::other_device;
    known = {address, address + memory->bytes_left,
             memory->kind == backend::MemoryKind::device ? on_device : Place::reachable,
             owner.number()};
  } else {
    // Only the host device has its memory in the same pages as the host.
    const Address end = backend.description().is_host ? address : address | (kPageBytes - 1);
    known = {address, end + 1, Place::ordinary};
  }
  return known.place;
}

}  // namespace sluice::linalg
