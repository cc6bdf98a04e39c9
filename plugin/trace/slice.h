#pragma once

#include <memory>
#include <string>

#include "trace/category.h"
#include "trace/node.h"
#include "trace/source.h"

namespace sluice::trace {

/// What a slice stands for. The thread that writes the trace puts it into words, so that the
/// program's threads need not.
class Subject : Immovable {
 public:
  virtual ~Subject() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  /// Its arguments, apart from the position. Device work may have several slices.
  virtual void describe(Members& arguments, bool is_first_slice) const = 0;
  [[nodiscard]] virtual const LaunchFacts* launch() const { return nullptr; }

  Category category = Category::construct;
  const Source* source = nullptr;
  std::shared_ptr<Node> node;
  bool has_slice = false;  // Only the thread that writes uses it.
};

/// One that is in words already.
class PlainSubject final : public Subject {
 public:
  PlainSubject(Category kind, std::shared_ptr<Node> task, const char* name, Members arguments)
      : name_(name), arguments_(std::move(arguments)) {
    category = kind;
    node = std::move(task);
  }

  [[nodiscard]] std::string name() const override { return name_; }
  void describe(Members& arguments, bool /*is_first_slice*/) const override {
    arguments.include(arguments_);
  }

 private:
  const char* const name_;
  const Members arguments_;
};

struct Slice {
  std::shared_ptr<Subject> subject;
  Track track;
  Time begin = 0;
  Time end = 0;
  // Of device work.
  Time enqueued = 0;
  bool is_replayed = false;
  std::uint32_t device_threads = 0;  // How many threads its device can run at once.
};

}  // namespace sluice::trace
