#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
#include <new>
#include <utility>

#include "backend/operation.h"

namespace sluice::backend {

/// A call that another thread will make, with its own copy of a launch's arguments. Both lie in one
/// allocation, since memory that one thread allocates and another frees is slow to come by.
class DeferredCall {
 public:
  template <std::invocable<Arguments> Function>
  DeferredCall(Function function, Arguments arguments) {
    void* const memory = ::operator new(sizeof(Stored<Function>) + arguments.size());
    std::byte* const copy = static_cast<std::byte*>(memory) + sizeof(Stored<Function>);
    std::ranges::copy(arguments, copy);
    call_.reset(new (memory) Stored<Function>(std::move(function), arguments.size()));
  }

  template <std::invocable Function>
  DeferredCall(Function function)  // NOLINT(google-explicit-constructor)
      : DeferredCall([own = std::move(function)](Arguments /*none*/) mutable { own(); }, {}) {}

  void operator()() const { call_->make(); }

 private:
  struct Call {
    virtual ~Call() = default;
    virtual void make() = 0;
    // The sized form would be told a size without the arguments.
    static void operator delete(void* memory) { ::operator delete(memory); }
  };

  template <class Function>
  struct Stored final : Call {
    Stored(Function&& own, std::size_t bytes) : function(std::move(own)), argument_bytes(bytes) {}
    void make() override {
      function(Arguments(reinterpret_cast<const std::byte*>(this + 1), argument_bytes));
    }

    Function function;
    const std::size_t argument_bytes;
  };

  std::unique_ptr<Call> call_;
};

}  // namespace sluice::backend
