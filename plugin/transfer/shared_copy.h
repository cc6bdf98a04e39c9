#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "support/lifetime.h"

namespace sluice {

/// A copy in host memory that the copy threads share out, since one core moves a fifth of what the
/// bus to a GPU does. It runs from its construction; the destructor joins in, and blocks until all
/// is copied.
class SharedCopy : Immovable {
 public:
  /// Copies the bytes from `begin` up to `end`. Several threads call it at once.
  using Part = std::function<void(std::size_t begin, std::size_t end)>;

  SharedCopy(std::size_t begin, std::size_t end, Part part);
  ~SharedCopy();

  /// Whether there are any copy threads.
  static bool gets_help();

 private:
  class Pieces;

  const std::shared_ptr<Pieces> pieces_;
};

}  // namespace sluice
