#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <deque>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "backend/operation.h"
#include "support/lifetime.h"

namespace sluice::backend {

/// Calls that another thread will make, oldest first. They lie one after the other in blocks, since
/// it is slow to allocate on one thread what another frees. Not thread safe.
class DeferredCalls : Immovable {
 public:
  struct alignas(std::max_align_t) Call : Immovable {
    explicit Call(std::size_t copied) : argument_bytes(copied) {}
    virtual ~Call() = default;
    virtual void make() = 0;
    /// In its block, together with its arguments.
    [[nodiscard]] virtual std::size_t room() const = 0;

    const std::size_t argument_bytes;
  };
  struct Destroy {
    void operator()(Call* call) const { std::destroy_at(call); }
  };
  using Taken = std::unique_ptr<Call, Destroy>;

  DeferredCalls() { add_block(0); }
  ~DeferredCalls();

  /// `function` will get a copy of the arguments, unless it has no parameter.
  template <class Function>
  void add(Function function, Arguments arguments = {}) {
    using Own = Stored<Function>;
    std::byte* const memory = append(Own::room_for(arguments.size()));
    new (memory) Own(std::move(function), arguments.size());
    std::ranges::copy(arguments, memory + sizeof(Own));
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// The oldest call. It may be made and destroyed while another thread adds calls, but has to be
  /// gone before the next is taken.
  [[nodiscard]] Taken take();

 private:
  template <class Function>
  struct Stored final : Call {
    static_assert(alignof(Function) <= alignof(Call));

    Stored(Function&& own, std::size_t copied) : Call(copied), function(std::move(own)) {}

    static std::size_t room_for(std::size_t copied) {
      return sizeof(Stored) + ((copied + alignof(Call) - 1) / alignof(Call) * alignof(Call));
    }
    [[nodiscard]] std::size_t room() const override { return room_for(argument_bytes); }
    void make() override {
      if constexpr (std::invocable<Function&>) {
        function();
      } else {
        function(Arguments(reinterpret_cast<const std::byte*>(this + 1), argument_bytes));
      }
    }

    Function function;
  };

  void add_block(std::size_t least_bytes);
  std::byte* append(std::size_t bytes);

  std::size_t count_ = 0;
  std::size_t next_ = 0;  // Where in the first block the call that was taken last ends.
  // A block never grows beyond its capacity, so that its calls stay in place.
  std::deque<std::vector<std::byte>> blocks_;
};

}  // namespace sluice::backend
