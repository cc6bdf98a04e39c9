#include "linalg/locator.h"

namespace sluice::linalg {

bool Locator::locate(Call& call) {
  bool touches_host = false;
  for (std::size_t i = 0; i < kMostOperands; ++i) {
    const Operand& operand = call.form.operands[i];
    if (operand.bytes == 0) continue;
    const void* const address = call.first.operands[i];
    const Residence residence = own_residence_of(operand.name, address);
    if (residence == Residence::ordinary && device_.refuses_host_memory()) {
      forget();  // The program may pin it and try again.
      throw Error(Error::Cause::bad_argument, operand.name, " is ", address,
                  ", which is host memory that device ", device_.number(),
                  " cannot reach; pass the device address, as from omp_get_mapped_ptr");
    }
    touches_host |= residence != Residence::device;
  }
  if (const void* const result = call.first.result) {
    call.form.result_memory = own_residence_of(call.form.result == Result::info ? "info" : "result",
                                               result) == Residence::device
                                  ? ResultMemory::device
                                  : ResultMemory::host;
    // On the host, a complex variable need only be aligned as its parts are.
    const std::size_t bytes = call.form.result_bytes();
    if (call.form.result_memory == ResultMemory::device &&
        (address_of(result) & (bytes - 1)) != 0) {
      throw Error(Error::Cause::bad_argument, "result is ", result,
                  ", which is device memory and not a multiple of ", bytes);
    }
  }
  return touches_host;
}

bool Locator::touches_host(const Copy& copy) {
  return find(copy.from).residence != Residence::device ||
         find(copy.to).residence != Residence::device;
}

// Peer access would make it work, slowly, on some machines and not on others.
Locator::Residence Locator::own_residence_of(const char* name, const void* pointer) {
  const Known& known = find(pointer);
  if (known.residence == Residence::other_device) refuse_other_device(name, known.device);
  return known.residence;
}

void Locator::refuse_other_device(const char* name, int device) {
  forget();
  throw Error(Error::Cause::bad_argument, name, " is memory of device ", device,
              ", but the queue is on device ", device_.number());
}

const Locator::Known& Locator::find(const void* pointer) {
  for (const Known& known : std::span(known_).first(std::min(answers_, known_.size()))) {
    if (known.begin <= address_of(pointer) && address_of(pointer) < known.end) return known;
  }
  return ask(pointer);
}

const Locator::Known& Locator::ask(const void* pointer) {
  constexpr Address kPageBytes = 4096;
  const Address address = address_of(pointer);
  Known& known = known_[answers_ % known_.size()];
  backend::Backend& backend = device_.backend();
  if (const auto memory = backend.classify(pointer)) {
    const Device& owner = device_.owner_of(*memory);
    const Residence on_device = &owner == &device_ ? Residence::device : Residence::other_device;
    known = {address, address + memory->bytes_left,
             memory->kind == backend::MemoryKind::device ? on_device : Residence::reachable,
             owner.number()};
  } else {
    // Only the host device has its memory in the same pages as the host.
    const Address end = backend.description().is_host ? address : address | (kPageBytes - 1);
    known = {address, end + 1, Residence::ordinary};
  }
  ++answers_;
  return known;
}

}  // namespace sluice::linalg
