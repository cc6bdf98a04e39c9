#pragma once

#include "support/address.h"

/// Code that can stand in for a function of any prototype. A stub calls a prelude and then jumps to
/// the function, which so finds its arguments, and its caller's address, as they were.
namespace sluice::call_stubs {

/// `argument` is the register of the function's first, if that is an integer or a pointer.
using Prelude = void (*)(Address argument) noexcept;

/// The same stub for the same function. Null if there are none left. Needs the loader's lock.
[[nodiscard]] void* stub_for(void* function, Prelude prelude);

[[nodiscard]] bool is_stub(const void* code);

}  // namespace sluice::call_stubs
