#include "linalg/pending_results.h"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

#include "linalg/routines.h"

namespace sluice::linalg {

void PendingResults::add(Receipt receipt) {
  const std::lock_guard lock(mutex_);
  assert(receipts_.empty() || receipts_.back().number < receipt.number);
  receipts_.push_back(std::move(receipt));
}

void PendingResults::deliver(std::uint64_t number) {
  const std::lock_guard lock(mutex_);
  for (; delivered_ < receipts_.size() && receipts_[delivered_].number <= number; ++delivered_) {
    write_results(receipts_[delivered_]);
    find_failures(receipts_[delivered_]);
  }
}

void PendingResults::settle(std::uint64_t number) {
  deliver(number);
  std::vector<Receipt> done;
  const std::lock_guard lock(mutex_);  // Declared last, so released before memory is freed.
  const auto end = receipts_.begin() + static_cast<std::ptrdiff_t>(std::exchange(delivered_, 0));
  done.assign(std::make_move_iterator(receipts_.begin()), std::make_move_iterator(end));
  receipts_.erase(receipts_.begin(), end);
}

void PendingResults::note_failure(std::uint64_t number, const Error& error, std::size_t calls) {
  const std::lock_guard lock(mutex_);
  failures_ += calls;
  if (!first_failure_ || number < first_failure_->number) first_failure_ = Failure{number, error};
}

void PendingResults::throw_failure() {
  const std::lock_guard lock(mutex_);
  const std::optional<Failure> first = std::exchange(first_failure_, std::nullopt);
  const std::size_t all = std::exchange(failures_, 0);
  if (!first) return;
  throw Error(first->error.cause(), first->error.what(),
              all > 1 ? concat("; ", all - 1, " more failed after it") : "");
}

std::string PendingResults::describe(const char* name, std::uint64_t number) {
  return concat("call ", number, " of the queue, ", name);
}

void PendingResults::write_results(const Receipt& receipt) const {
  const Batch& batch = receipt.batch;
  if (batch.form.result_memory != ResultMemory::host) return;
  const std::size_t bytes = batch.form.result_bytes();
  if (batch.strides && receipt.issued == batch.size()) {
    std::memcpy(batch.first.result, receipt.record, batch.size() * bytes);
    return;
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (batch[i].result == nullptr) continue;
    if (i < receipt.issued) {
      std::memcpy(batch[i].result, receipt.record + (i * bytes), bytes);
    } else {
      std::fill_n(batch[i].result, bytes, kNoResult);
    }
  }
}

void PendingResults::find_failures(const Receipt& receipt) {
  const Batch& batch = receipt.batch;
  if (!can_fail(batch.form.routine)) return;
  const std::span infos(reinterpret_cast<const int*>(receipt.record), receipt.issued);
  const auto failed = [](int info) { return info > 0; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(infos, failed));
  failures_ += count;
  if (count == 0) return;

  const auto index = static_cast<std::size_t>(std::ranges::find_if(infos, failed) - infos.begin());
  const std::uint64_t number = batch[index].call;
  if (first_failure_ && first_failure_->number < number) return;
  first_failure_ =
      Failure{number, Error(Error::Cause::numerical_failure, describe(batch.form.name, number),
                            batch.strides ? concat(", problem ", index) : "", ": ",
                            explain_failure(batch.form.routine, infos[index]))};
}

}  // namespace sluice::linalg
