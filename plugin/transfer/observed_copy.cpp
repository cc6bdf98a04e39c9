#include "transfer/observed_copy.h"

#include "support/address.h"
#include "support/origin.h"
#include "support/small_vector.h"
#include "trace/slice.h"

namespace sluice {
namespace {

using Kind = ompt::DataOperation::Kind;

Kind kind_of(const Submission& submission, Direction direction) {
  const bool is_nowait = submission.policy().is_nowait;
  if (direction == Direction::to_device)
    return is_nowait ? Kind::to_device_deferred : Kind::to_device;
  return is_nowait ? Kind::from_device_deferred : Kind::from_device;
}

class TransferWork final : public trace::Subject {
 public:
  struct Item {
    const char* name;  // It lasts.
    Address host;
    std::size_t bytes;
    bool is_mapped;
  };

  /// One between the host and a device has no `title`, and is named after its items.
  TransferWork(const char* direction, std::size_t bytes, const char* title)
      : direction_(direction), bytes_(bytes), title_(title) {
    category = trace::Category::transfer;
  }
  TransferWork(Direction direction, std::span<const Transfer> group, bool is_staged)
      : TransferWork(direction == Direction::to_device ? "to" : "from", 0, nullptr) {
    is_staged_ = is_staged;
    for (const Transfer& each : group) {
      items_.push_back({each.name, address_of(each.host), each.total_bytes(), each.is_mapped});
      bytes_ += each.total_bytes();
    }
  }

  [[nodiscard]] std::string name() const override {
    if (title_ != nullptr) return title_;
    const std::string first = expression_in(items_[0].name);
    std::string text = direction_ + (first.empty() ? " device" : ": " + first);
    if (items_.size() > 1) text += " and " + std::to_string(items_.size() - 1) + " more";
    return text;
  }

  void describe(trace::Members& arguments, bool is_first_slice) const override {
    arguments.number("task", node->number())
        .text("direction", direction_)
        .flag("staged", is_staged_);
    if (!is_first_slice) return;
    std::string list;
    for (const auto& [name, host, bytes, is_mapped] : items_) {
      trace::Members item;
      item.text("variable", expression_in(name)).number("address", host);
      trace::add_element(list, item.number("bytes", bytes).flag("mapped", is_mapped).braced());
    }
    arguments.number("bytes", bytes_).list("items", list);
  }

 private:
  const char* const direction_;
  std::size_t bytes_;
  const char* const title_;
  bool is_staged_ = false;
  SmallVector<Item, 2> items_;
};

}  // namespace

ObservedCopy::ObservedCopy(Submission& submission, const backend::Copy& copy, Device& to,
                           Device& from)
    : submission_(submission),
      traced_([&] {
        return std::make_shared<TransferWork>("device", copy.shape.total_bytes(),
                                              "device to device");
      }),
      last_(std::in_place, kind_of(submission, Direction::to_device),
            ompt::DataOperation::End{copy.from, from.number()},
            ompt::DataOperation::End{copy.to, to.number()}, copy.shape.total_bytes()) {
  if (checked_ == nullptr) return;
  const auto& [bytes, rows, to_pitch, from_pitch] = copy.shape;
  checked_->before_copy(submission, {&to, copy.to, to_pitch}, {&from, copy.from, from_pitch}, bytes,
                        rows, false);
}

ObservedCopy::ObservedCopy(Submission& submission, const backend::Fill& fill)
    : submission_(submission),
      traced_([&] { return std::make_shared<TransferWork>("fill", fill.bytes, "fill"); }) {
  if (checked_ != nullptr)
    checked_->before_copy(submission, {&submission.device(), fill.to}, {nullptr, nullptr},
                          fill.bytes, 1, false);
}

std::shared_ptr<trace::Subject> ObservedCopy::work_of(Direction direction,
                                                      std::span<const Transfer> group,
                                                      bool is_staged) {
  return std::make_shared<TransferWork>(direction, group, is_staged);
}

// Tools expect one operation for each variable, and none inside another.
void ObservedCopy::tell_tool(Direction direction, std::span<const Transfer> group) {
  const bool uploads = direction == Direction::to_device;
  for (const Transfer& each : group) {
    const ompt::DataOperation::End host{each.host};
    const ompt::DataOperation::End device{each.device, submission_.device().number()};
    last_.emplace(kind_of(submission_, direction), uploads ? host : device, uploads ? device : host,
                  each.total_bytes());
  }
}

void ObservedCopy::tell_check(Direction direction, std::span<const Transfer> group) {
  const bool uploads = direction == Direction::to_device;
  for (const Transfer& each : group) {
    const check::Construct::End host{nullptr, each.host, each.host_pitch};
    const check::Construct::End device{&submission_.device(), each.device, each.device_pitch};
    checked_->before_copy(submission_, uploads ? device : host, uploads ? host : device, each.bytes,
                          each.rows, each.is_mapped);
  }
}

}  // namespace sluice
