#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {
namespace {

constexpr Word kZero = 0;  // In either precision.

}  // namespace

Words VendorCalls::arguments(const std::array<std::byte*, kMostOperands>& operands,
                             std::span<const std::size_t> strides) const {
  Words words;
  const Argument* previous = nullptr;
  for (const Argument& argument : form.arguments()) {
    switch (argument.type) {
      case Argument::Type::letter:
        words.add(code_of(argument.letter()));
        break;
      case Argument::Type::integer:
        words.add(argument.integer());
        break;
      case Argument::Type::scalar:
        words.add(&argument.word);
        break;
      case Argument::Type::operand:
        words.add(operands[argument.word]);
        break;
    }
    if (!strides.empty() && previous != nullptr && previous->type == Argument::Type::operand) {
      words.add(strides[previous->word] / form.element_bytes);
    }
    previous = &argument;
  }
  return words;
}

Words VendorCalls::strided_arguments() const {
  return arguments(batch.first.operands, batch.strides.value_or(Strides{}).bytes);
}

/// A merged batch's come from a list in pinned memory.
template <class Select>
Addresses VendorCalls::addresses(const Select& select, std::size_t stride) {
  if (batch.merged.empty()) return {.first = select(batch.first), .stride = stride};
  auto** const list = reinterpret_cast<std::byte**>(take_pinned(batch.size() * kPointerBytes));
  list[0] = select(batch.first);
  std::ranges::transform(batch.merged, list + 1, select);
  return {.list = list};
}

Addresses VendorCalls::operand_addresses(std::size_t operand) {
  return addresses([operand](const Problem& problem) { return problem.operands[operand]; },
                   batch.strides ? batch.strides->bytes[operand] : 0);
}

Words VendorCalls::listed_arguments() {
  ListAddresses job{.operands = {}, .count = batch.size()};
  for (; form.operands[job.operand_count].bytes > 0; ++job.operand_count) {
    job.operands[job.operand_count] = operand_addresses(job.operand_count);
  }
  job.lists = lists_ =
      reinterpret_cast<std::byte**>(take_bytes(job.operand_count * job.count * kPointerBytes));
  launch(job);
  std::array<std::byte*, kMostOperands> lists{};
  for (std::size_t i = 0; i < job.operand_count; ++i)
    lists[i] = reinterpret_cast<std::byte*>(lists_ + (i * job.count));
  return arguments(lists, {});
}

void VendorCalls::blas(const Entry& entry, const Words& words) const {
  call(entry, {job_.stream.handle(backend::Library::blas), words});
}

void VendorCalls::solver(const Entry& entry, const Words& words) const {
  call(entry, {job_.stream.handle(backend::Library::solver), words});
}

void VendorCalls::solve(const Libraries::Sized& routine, const Words& words,
                        std::size_t sizing_words, const Settings& settings) {
  const int length = workspace_length(
      routine.size, words.all().first(std::min(sizing_words, words.all().size())), settings);
  solver(routine.run,
         {words, take_elements(static_cast<std::size_t>(length)), length, infos(), settings.get()});
}

int VendorCalls::workspace_length(const Entry& entry, const Words& words,
                                  const Settings& settings) const {
  int length = 0;
  const int status = status_of(
      entry, {job_.stream.handle(backend::Library::solver), words, &length, settings.get()});
  // The arguments have been checked, so that is how the iterative routines report an overflow.
  constexpr int kInvalidValue = 3;
  if (length < 0 || (status == kInvalidValue && form.routine >= Routine::syevd)) {
    throw Error(entry.name(form),
                ": the problem is too large, as the workspace would have over 2^31 elements");
  }
  check(entry, status);
  return length;
}

VendorCalls::Settings VendorCalls::make(const Libraries::Settings& type) const {
  void* made = nullptr;
  call(type.create, static_cast<void*>(&made));
  return {made, [destroy = type.destroy.function(form)](void* object) {
            call_with_words(destroy, std::span(&object, 1));
          }};
}

int* VendorCalls::infos() {
  if (infos_ == nullptr) infos_ = reinterpret_cast<int*>(take_bytes(batch.size() * sizeof(int)));
  return infos_;
}

const void* VendorCalls::one() const {
  static constexpr float kSingle = 1;
  static constexpr double kDouble = 1;
  return form.is_single() ? static_cast<const void*>(&kSingle) : &kDouble;
}

// geam reads neither source where its factor is zero, and may then have the result in its place.
void VendorCalls::transpose(View to, View from, int rows, int columns) const {
  blas(lib.geam, {code_of('T'), code_of('N'), rows, columns, one(), from.data, from.leading, &kZero,
                  to.data, to.leading, to.data, to.leading});
}

void VendorCalls::clear(View matrix, int rows, int columns) const {
  if (rows == 0) return;
  const Words place{matrix.data, matrix.leading};
  blas(lib.geam, {code_of('N'), code_of('N'), rows, columns, &kZero, place, &kZero, place, place});
}

Matrices VendorCalls::matrices(std::size_t argument, int columns) {
  return {.addresses = lists_ != nullptr ? Addresses{.list = lists_} : operand_addresses(0),
          .count = batch.size(),
          .columns = static_cast<std::size_t>(columns),
          .leading = form.all_arguments[argument + 1].word,
          .is_single = form.is_single()};
}

void VendorCalls::report_infos() {
  ReportInfos report{.infos = infos_,
                     .count = batch.size(),
                     .record = reinterpret_cast<int*>(job_.record),
                     .places = {}};
  if (form.result_memory == ResultMemory::device) {
    report.places = addresses([](const Problem& problem) { return problem.result; }, sizeof(int));
  } else if (report.record == nullptr) {
    return;
  }
  launch(report);
}

int VendorCalls::status_of(const Entry& entry, const Words& words) const {
  return call_with_words(entry.function(form), words.all());
}

void VendorCalls::check(const Entry& entry, int status) const {
  if (status != 0) throw Error(entry.name(form), " failed with status ", status);
}

}  // namespace sluice::linalg::cuda
