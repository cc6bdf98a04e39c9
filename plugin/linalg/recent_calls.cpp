#include "linalg/recent_calls.h"

#include <algorithm>

#include "linalg/routines.h"
#include "support/address.h"

namespace sluice::linalg {

Call& RecentCalls::read(const Request& request, std::span<const Word> words) {
  for (Recent& each : recent_) {
    if (each.call.form.name == request.name && each.try_to_repeat(request, words)) return each.call;
  }
  Recent& oldest = recent_[readings_ % recent_.size()];
  oldest.call = read_call(request, words);
  oldest.call.reading = ++readings_;
  std::ranges::copy(words, oldest.words.begin());
  return oldest.call;
}

bool RecentCalls::Recent::try_to_repeat(const Request& request, std::span<const Word> given) {
  Form& form = call.form;
  if (!form.is_small) return false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Argument& argument = form.all_arguments[i];
    if (argument.type == Argument::Type::operand) {
      if (given[i] == 0 || (given[i] & (form.operands[argument.word].element_bytes - 1U)) != 0)
        return false;
      call.first.operands[argument.word] = static_cast<std::byte*>(pointer_to(given[i]));
    } else if (argument.type == Argument::Type::scalar) {
      if (std::memcmp(pointer_to(given[i]), &form.scalars[argument.word], form.scalar_bytes) != 0)
        return false;
    } else if (given[i] != words[i]) {
      return false;
    }
  }
  call.first.result = static_cast<std::byte*>(request.result);
  form.result_memory = ResultMemory::nowhere;
  return !form.has_number_as_result() && address_of(request.result) % sizeof(int) == 0;
}

}  // namespace sluice::linalg
