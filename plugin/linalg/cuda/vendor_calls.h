#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "linalg/cuda/kernels.h"
#include "linalg/cuda/libraries.h"
#include "linalg/provider.h"
#include "support/address.h"

namespace sluice::linalg::cuda {

/// Arguments as the libraries take them.
class Words {
 public:
  template <class... Parts>
  Words(const Parts&... parts) {  // NOLINT(google-explicit-constructor)
    (add(parts), ...);
  }

  void add(const void* pointer) { words_.push_back(const_cast<void*>(pointer)); }
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  void add(Integer value) {
    words_.push_back(pointer_to(static_cast<Address>(value)));
  }
  void add(std::span<void* const> more) { words_.insert(words_.end(), more.begin(), more.end()); }
  void add(const Words& more) { add(more.all()); }

  [[nodiscard]] std::span<void* const> all() const { return words_; }

 private:
  std::vector<void*> words_;
};

/// Every enumeration of theirs has 0 for the choice that LAPACK writes 'N' or 'L', and 1 for the
/// other.
constexpr int code_of(int letter) { return letter == 'N' || letter == 'L' ? 0 : 1; }

struct View {
  std::byte* data;
  int leading;
};

/// What the routines for one Job are made of. Every function throws if a library refuses.
class VendorCalls {
 public:
  /// An object of settings, for as long as this lives.
  using Settings = std::shared_ptr<void>;

  VendorCalls(const Libraries& libraries, const Kernels& kernels, const Job& job)
      : lib(libraries), batch(job.batch), form(job.batch.form), kernels_(kernels), job_(job) {}

  /// Those of the first problem.
  [[nodiscard]] Words arguments() const { return arguments(batch.first.operands, {}); }
  /// With each operand's stride behind its leading dimension.
  [[nodiscard]] Words strided_arguments() const;
  /// With a list of addresses, in device memory, for each operand.
  Words listed_arguments();

  // These put the library's handle first.
  void blas(const Entry& entry, const Words& words) const;
  void solver(const Entry& entry, const Words& words) const;
  /// Adds a workspace, its length and the info to `words`, and then any `settings`. The size is
  /// asked for with the first `sizing_words`, or with all.
  void solve(const Libraries::Sized& routine, const Words& words,
             std::size_t sizing_words = SIZE_MAX, const Settings& settings = {});
  int workspace_length(const Entry& entry, const Words& words, const Settings& settings = {}) const;
  [[nodiscard]] Settings make(const Libraries::Settings& type) const;

  std::byte* take_elements(std::size_t count) { return take_bytes(count * form.element_bytes); }
  std::byte* take_bytes(std::size_t bytes) { return job_.workspace.take(bytes); }
  std::byte* take_pinned(std::size_t bytes) { return job_.pinned.take(bytes); }
  /// One for each problem, in device memory.
  int* infos();

  /// A scalar in host memory, in the call's precision.
  [[nodiscard]] const void* one() const;

  // The sizes are those of the matrix that is written.
  void transpose(View to, View from, int rows, int columns) const;
  void clear(View matrix, int rows, int columns) const;

  /// The matrices of the first operand, which is at that place among the arguments.
  Matrices matrices(std::size_t argument, int columns);
  template <class KernelJob>
  void launch(const KernelJob& kernel_job) const {
    kernels_.launch(queue(), kernel_job);
  }
  [[nodiscard]] backend::Executor& queue() const { return job_.stream.native(); }

  /// Where a scalar result is to go.
  [[nodiscard]] std::byte* scalar_place() const {
    return job_.record != nullptr ? job_.record : batch.first.result;
  }
  /// Ends a routine that has an info.
  void report_infos();

  const Libraries& lib;
  const Batch& batch;
  const Form& form;

 private:
  [[nodiscard]] Words arguments(const std::array<std::byte*, kMostOperands>& operands,
                                std::span<const std::size_t> strides) const;
  template <class Select>
  Addresses addresses(const Select& select, std::size_t stride);
  Addresses operand_addresses(std::size_t operand);
  void call(const Entry& entry, const Words& words) const { check(entry, status_of(entry, words)); }
  [[nodiscard]] int status_of(const Entry& entry, const Words& words) const;
  void check(const Entry& entry, int status) const;

  const Kernels& kernels_;
  const Job& job_;
  int* infos_ = nullptr;
  std::byte** lists_ = nullptr;
};

}  // namespace sluice::linalg::cuda
