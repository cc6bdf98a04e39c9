#pragma once

#include "trace/slice.h"

// The subjects of slices on a queue. An OperationScope gives each its task.
namespace sluice::trace {

class KernelWork final : public Subject {
 public:
  explicit KernelWork(const LaunchFacts& launch) : launch_(launch) { category = Category::kernel; }

  [[nodiscard]] std::string name() const override { return source->kernel_name; }
  [[nodiscard]] const LaunchFacts* launch() const override { return &launch_; }

  void describe(Members& arguments, bool /*is_first_slice*/) const override {
    arguments.number("task", node->number());
    if (launch_.teams == 0) return;
    arguments.number("teams", launch_.teams).number("threads", launch_.threads);
    if (launch_.iterations > 0) arguments.number("iterations", launch_.iterations);
    arguments.number("registers", launch_.registers).number("resident", launch_.resident_threads);
    if (launch_.reduction != LaunchFacts::Reduction::none)
      arguments.text("reduction",
                     launch_.reduction == LaunchFacts::Reduction::llvm ? "llvm" : "sluice");
  }

 private:
  const LaunchFacts launch_;
};

class LibraryWork final : public Subject {
 public:
  LibraryWork(const char* routine, std::size_t calls) : routine_(routine), calls_(calls) {
    category = Category::library;
  }

  [[nodiscard]] std::string name() const override { return routine_; }
  void describe(Members& arguments, bool /*is_first_slice*/) const override {
    arguments.number("task", node->number()).number("calls", calls_);
  }

 private:
  const std::string routine_;
  const std::size_t calls_;
};

}  // namespace sluice::trace
