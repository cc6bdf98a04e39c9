#pragma once

#include <functional>

#include "program.h"
#include "tokens.h"

namespace simulated::ptx {

/// Such as `.param .align 8 .b8 name[16]`.
struct Declaration {
  /// The linkage and the kind of memory have been read.
  static Declaration read(Tokens& tokens);

  std::string_view name;
  std::size_t element_bytes = 1;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
};

/// Where a function finds the names that it does not declare itself.
using Lookup = std::function<Operand(std::string_view)>;

/// Reads from behind `.func` or `.entry` to the end of the body, whose names all have to be known.
void read_function(Tokens& tokens, Function& function, Program& program, const Lookup& lookup);

/// Gives a variable its place in each block's shared memory.
Operand place_in_shared_memory(const Declaration& variable, Program& program);

}  // namespace simulated::ptx
