#include "linalg/cuda/vendor_calls.h"

#include <algorithm>

#include "support/address.h"

namespace sluice::linalg::cuda {

/// The addresses of a merged batch go to the kernels as a list in pinned memory, unless they lie at
/// even distances, as those of most loops do. Such a distance wraps around if it is negative.
template <class Select>
Addresses VendorCalls::addresses(const Select& select, std::size_t stride) {
  if (batch.merged.empty()) return {.first = select(batch.first), .stride = stride};
  const Address second = address_of(select(batch[1]));
  const std::size_t distance = second - address_of(select(batch.first));
  if (batch.merged.is_spaced(select, second, distance))
    return {.first = select(batch.first), .stride = distance};
  auto** const pinned = reinterpret_cast<std::byte**>(take_pinned(batch.size() * kPointerBytes));
  for (std::size_t i = 0; i < batch.size(); ++i) pinned[i] = select(batch[i]);
  return {.list = pinned};
}

Addresses VendorCalls::operand_addresses(std::size_t operand) {
  if (lists_ != nullptr) return {.list = lists_ + (operand * batch.size())};
  return addresses([operand](const Problem& problem) { return problem.operands[operand]; },
                   batch.strides ? batch.strides->bytes[operand] : 0);
}

std::byte** VendorCalls::lists() {
  if (lists_ != nullptr) return lists_;
  ListAddresses job{.operands = {}, .count = batch.size()};
  for (; form.operands[job.operand_count].bytes > 0; ++job.operand_count) {
    job.operands[job.operand_count] = operand_addresses(job.operand_count);
  }
  job.lists = lists_ = take<std::byte*>(job.operand_count * job.count);
  launch(job);
  return lists_;
}

void VendorCalls::refuse_overflow(const char* name, cusolverStatus_t status, int length) const {
  // The arguments have been checked, so from an iterative routine this status means an overflow.
  if (length < 0 || (status == CUSOLVER_STATUS_INVALID_VALUE && form.routine >= Routine::syevd)) {
    throw Error(name, ": the problem is too large, as the workspace would have over 2^31 elements");
  }
}

int* VendorCalls::infos() {
  if (infos_ == nullptr) infos_ = take<int>(batch.size());
  return infos_;
}

Matrices VendorCalls::matrices(int rows, int columns, int leading, std::size_t operand) {
  return {.addresses = operand_addresses(operand),
          .count = batch.size(),
          .rows = static_cast<std::size_t>(rows),
          .columns = static_cast<std::size_t>(columns),
          .leading = static_cast<std::size_t>(leading),
          .parts = is_complex(form.precision) ? 2U : 1U,
          .is_single = is_single(form.precision)};
}

Matrices VendorCalls::vectors(std::size_t operand, int length) {
  Matrices columns = matrices(length, 1, length, operand);
  columns.parts = 1;
  columns.is_single = form.operands[operand].bytes == columns.rows * sizeof(float);
  return columns;
}

MoveElements VendorCalls::stash_for(const Matrices& matrices) {
  const std::size_t parts = matrices.count * matrices.rows * matrices.columns * matrices.parts;
  return {.matrices = matrices,
          .stash = take<std::byte>(parts * (matrices.is_single ? sizeof(float) : sizeof(double)))};
}

void VendorCalls::report_infos() {
  if (form.result_memory != ResultMemory::device && job_.record == nullptr) return;
  launch(ReportInfos{.infos = infos_,
                     .count = batch.size(),
                     .record = reinterpret_cast<int*>(job_.record),
                     .places = info_addresses()});
}

Addresses VendorCalls::info_addresses() {
  if (form.result_memory != ResultMemory::device) return {};
  return addresses([](const Problem& problem) { return problem.result; }, sizeof(int));
}

int* VendorCalls::record_of_zeros() const {
  auto* const record = reinterpret_cast<int*>(job_.record);
  if (record != nullptr) std::fill_n(record, batch.size(), 0);
  return record;
}

}  // namespace sluice::linalg::cuda
