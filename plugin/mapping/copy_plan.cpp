#include "mapping/copy_plan.h"

#include <algorithm>
#include <cassert>

#include "support/info.h"
#include "trace/scopes.h"

namespace sluice {
namespace {

constexpr std::size_t kLatestRanges = 16;
constexpr std::size_t kUsualRanges = 4;

}  // namespace

void CopyPlan::use(Mapping& mapping) {
  if (!mapping.filled || mapping.filled == future_mark_) return;
  if (mapping.filled->known_reached()) {
    mapping.filled.reset();
  } else {
    remember(after_, mapping.filled);
  }
}

void CopyPlan::copy(const std::shared_ptr<Mapping>& mapping, Address begin, std::size_t bytes,
                    bool is_mapped) {
  const Address first = std::max(begin, mapping->begin);
  const Address end = std::min(begin + bytes, mapping->end);
  if (first >= end) return;
  use(*mapping);
  remember(mapping->copies, future_mark());
  Range range{.mapping = mapping, .begin = first, .end = end, .is_mapped = is_mapped};
  // A struct's members arrive one after the other, and a mapper's elements with their pointees in
  // between.
  const auto latest = std::span(ranges_).last(std::min(ranges_.size(), kLatestRanges));
  const auto earlier =
      std::ranges::find_if(latest, [&](Range& each) { return each.try_extend(range); });
  if (earlier == latest.end()) {
    ranges_.reserve(kUsualRanges);
    ranges_.push_back(std::move(range));
  } else {
    std::swap(*earlier, ranges_.back());
  }
}

void CopyPlan::copy_rows(const std::shared_ptr<Mapping>& mapping, const MapItem& item) {
  use(*mapping);
  remember(mapping->copies, future_mark());
  ranges_.push_back({mapping, item.begin, item.begin + item.bytes, item.rows, item.pitch});
}

void CopyPlan::attach(const std::shared_ptr<Mapping>& container, Address slot, Address device_value,
                      Address pointee) {
  use(*container);
  const auto [at, is_new] = container->attachments.try_emplace(slot);
  if (!is_new && at->second.device_value == device_value) return;
  // A kernel that is still running follows the pointer to the copy that it was given.
  if (!is_new) {
    for (const Mark kernel : container->kernels) after_kernels_.add(kernel);
  }
  at->second = {.device_value = device_value, .pointee = pointee, .written = false};
  fills(*container);
  remember(container->copies, future_mark());
  attached_.push_back({.container = container, .address = slot});
}

void CopyPlan::fills(Mapping& mapping) {
  use(mapping);
  mapping.filled = future_mark();
}

void CopyPlan::release(const std::shared_ptr<Mapping>& mapping) {
  for (const Mark kernel : mapping->kernels) after_kernels_.add(kernel);
  for (const auto& copy : mapping->copies) {
    if (copy != future_mark_) remember(after_, copy);
  }
  assert(!mapping->present && mapping->unreferenced());
  released_.push_back(mapping);
  // The program may want to allocate that memory, or count on a wait for its own work.
  owes_wait_ |= mapping->is_exposed || mapping->bytes() > kSmallTransferBytes;
}

void CopyPlan::seal(HostHazards& hazards) {
  if (!future_mark_) return;
  for (const Range& range : ranges_) report(range);
  std::ranges::sort(ranges_, {}, &Range::device_begin);
  transfers_.reserve(ranges_.size());
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    transfers_.push_back(transfer_for(ranges_[i]));
    transfers_.back().adjoins_previous = i > 0 && ranges_[i].adjoins(ranges_[i - 1]);
  }
  for (const auto& [container, address] : attached_) {
    Mapping::Attachment& attachment = container->attachments.at(address);
    if (!std::exchange(attachment.written, true)) {
      pointer_writes_.emplace_back(container->translate(address), attachment.device_value);
    }
  }
  // A mapper can make millions of these. Whoever releases their mappings waits for the future mark.
  ranges_ = decltype(ranges_)();
  attached_ = decltype(attached_)();
  if (transfers_.empty()) return;
  const bool reads = direction_ == Direction::to_device;
  auto [writers, readers] = hazards.add(
      transfers_, reads ? HostHazards::Access::read : HostHazards::Access::write, future_mark_);
  after_host_writers_ = std::move(writers);
  after_.insert(after_.end(), readers.begin(), readers.end());
}

void CopyPlan::run(Submission& submission) {
  if (!future_mark_ && after_.empty() && released_.empty()) return;
  if (owes_wait_) submission.rule_out_running_ahead();
  Stream& stream = *submission.stream();
  for (const Mark kernel : after_kernels_) stream.wait_for(kernel);
  for (const auto& earlier : after_) stream.wait_for(earlier->get());
  for (const auto& writer : after_host_writers_) submission.wait_for_host_writer(writer->get());

  direction_ == Direction::to_device ? upload(submission, transfers_)
                                     : download(submission, transfers_);
  for (const auto& [device, value] : pointer_writes_) {
    submission.upload_value(pointer_to(device), &value, sizeof value);
  }
  if (future_mark_) {
    const Mark copied = submission.checkpoint();
    // Whoever waits for these copies should not wait for the next kernel too. A construct that may
    // run ahead is alone.
    if (!submission.policy().may_run_ahead) copied.protect();
    future_mark_->set(copied);
  }
  for (const auto& mapping : released_) mapping->memory->keep_until(stream.tail());
}

bool CopyPlan::Range::try_extend(const Range& next) {
  if (mapping != next.mapping || rows > 1 || next.begin < begin || next.begin > end) return false;
  end = std::max(end, next.end);
  return true;
}

// The mappings in one buffer start at aligned addresses, so a shorter gap can only be padding.
bool CopyPlan::Range::adjoins(const Range& previous) const {
  const Buffer* const own = mapping->memory.get();
  const Buffer* const other = previous.mapping->memory.get();
  if (own == nullptr || other == nullptr || rows > 1 || previous.rows > 1) return false;
  if (begin != mapping->begin || previous.end != previous.mapping->end) return false;
  if (device_begin() - previous.mapping->translate(previous.end) >= backend::kAlignment)
    return false;
  return own == other || (own->shares_segment_with(*other) &&
                          device_begin() == address_of(other->data()) + other->bytes());
}

const std::shared_ptr<FutureMark>& CopyPlan::future_mark() {
  if (!future_mark_) future_mark_ = std::make_shared<FutureMark>();
  return future_mark_;
}

Transfer CopyPlan::transfer_for(const Range& range) const {
  Transfer transfer{.host = static_cast<std::byte*>(pointer_to(range.begin)),
                    .device = static_cast<std::byte*>(pointer_to(range.device_begin())),
                    .bytes = range.end - range.begin,
                    .attached = {},
                    .rows = range.rows,
                    .host_pitch = range.pitch,
                    .device_pitch = range.pitch,
                    .name = trace::ConstructScope::current_with_data() != nullptr
                                ? keep_for_good(range.mapping->name)
                                : nullptr,
                    .is_mapped = range.is_mapped};
  auto& attachments = range.mapping->attachments;
  for (auto at = attachments.lower_bound(range.begin);
       at != attachments.end() && at->first + kPointerBytes <= range.end; ++at) {
    transfer.attached.push_back({at->first - range.begin, pointer_to(at->second.device_value)});
    if (direction_ == Direction::to_device) at->second.written = true;
  }
  return transfer;
}

void CopyPlan::report(const Range& range) const {
  info::report(info::Topic::transfers, device_, [&] {
    const Mapping& mapping = *range.mapping;
    return concat("copying ", range.rows * (range.end - range.begin), " bytes ",
                  direction_ == Direction::to_device ? "to" : "from", " the device, at offset ",
                  range.begin - mapping.begin, " of ", mapping.describe());
  });
}

}  // namespace sluice
