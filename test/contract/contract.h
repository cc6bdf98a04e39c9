#pragma once

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "backend/backend.h"
#include "support/address.h"

/// What backend.h promises, tested on whichever back end SLUICE_BACKEND names.
namespace sluice::contract {

using backend::Copy;
using backend::Fill;
using backend::HostCall;
using backend::MemoryKind;
using backend::Queue;
using Cell = std::uint64_t;

/// Widens the window in which a missing wait would show. No test passes because of a pause.
inline constexpr Cell kPauseUs = 20000;

/// A launch of one of the kernels in lit/contract/Inputs/kernels.c.
struct Launch {
  [[nodiscard]] backend::Arguments arguments() const { return std::as_bytes(std::span(words)); }
  void on(backend::Executor& queue, std::uint32_t shared_bytes = 0) const {
    queue.submit(backend::Launch{function, {.shared_bytes = shared_bytes}, arguments()});
  }

  backend::Function function;
  std::array<Cell, 3> words;
};

class Contract : public testing::Test {
 public:
  /// Finds the device, and loads the image with the kernels.
  static void prepare(const char* image_file);

 protected:
  void TearDown() override;

  static backend::Backend& device();
  static const backend::ElfImage& image();

  /// After the pause, appends a decimal digit to the cell.
  static Launch append(Cell* cell, Cell digit, Cell pause_us = 0);
  /// After the pause, sets `*to` to `*from + 1`.
  static Launch follow(Cell* to, const Cell* from, Cell pause_us = 0);
  /// Sets `*own` to 1, and ends only when `*other` is not 0.
  static Launch meet(Cell* own, const Cell* other);
  /// Ends such a launch from the host.
  static void let_go(Cell& other) { std::atomic_ref(other).store(1, std::memory_order_release); }

  Queue& new_queue();
  /// One whose handle has been given out, as for an interop object.
  Queue& new_exposed_queue();
  backend::Event& new_event(backend::Timing timing = backend::Timing::untimed);
  /// Pinned cells start as 0. To allocate may wait for the device.
  Cell* new_cells(std::size_t count, MemoryKind kind = MemoryKind::pinned);

  /// Waits for what is on the queue.
  static void finish(Queue& queue);
  [[nodiscard]] static bool try_close_gate(Queue& queue);

 private:
  std::vector<Queue*> queues_;
  std::vector<std::unique_ptr<backend::Event>> events_;
  std::vector<std::pair<void*, MemoryKind>> memory_;
};

}  // namespace sluice::contract
