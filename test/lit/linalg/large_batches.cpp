// A strided batch may have any count. Each problem is solved once, and keeps its number.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// RUN: %if !simulated %{ env OPENBLAS_NUM_THREADS=1 %run %t 100000 %}
// RUN: %if cuda %{ env SLUICE_SMALL_KERNELS=0 %run %t 100000 %}
// RUN: env OPENBLAS_NUM_THREADS=1 SLUICE_SMALL_KERNELS=0 SLUICE_MEMORY_LIMIT_MIB=24 %run %t 16385
#include <string>

#include "matrices.h"

using sluice::Queue;

namespace {

constexpr int kOrder = 3, kElements = kOrder * kOrder;
int count = 0;

/// So many values for each problem, on the device.
template <class T>
class Array {
 public:
  template <class Value>
  Array(Queue& queue, int each, const Value& value)
      : queue_(queue),
        host_(std::size_t(count) * each),
        data_(static_cast<T*>(omp_target_alloc(bytes(), 0))) {
    for (std::size_t i = 0; i < host_.size(); ++i) host_[i] = value(int(i / each), int(i % each));
    EXPECT(data_ && !sluice_memcpy(data_, host_.data(), bytes(), queue_.get()));
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { omp_target_free(data_, 0); }

  [[nodiscard]] T* data() const { return data_; }

  template <class Value>
  [[nodiscard]] bool holds(const Value& value) {
    EXPECT(!sluice_memcpy(host_.data(), data_, bytes(), queue_.get()));
    queue_.synchronize();
    const std::size_t each = host_.size() / count;
    for (std::size_t i = 0; i < host_.size(); ++i) {
      if (!(std::abs(host_[i] - value(int(i / each), int(i % each))) < 1e-9)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return host_.size() * sizeof(T); }

  Queue& queue_;
  std::vector<T> host_;
  T* data_;
};

double diagonal(int problem, int place) { return 2 + (problem % 101) + place; }

double matrix(int problem, int element) {
  return element % (kOrder + 1) == 0 ? diagonal(problem, element / kOrder) : 0;
}

double square(int problem, int element) { return std::pow(matrix(problem, element), 2); }
int nine(int /*problem*/, int /*element*/) { return 9; }
int zero(int /*problem*/, int /*element*/) { return 0; }

void syev(Queue& queue, char jobz) {
  const Array<double> a(queue, kElements, matrix);
  Array<double> w(queue, kOrder, nine);
  Array<int> infos(queue, 1, nine);
  queue.syev_strided_batched(jobz, 'L', kOrder, a.data(), kOrder, kElements, w.data(), kOrder,
                             infos.data(), count);
  EXPECT(w.holds(diagonal) && infos.holds(zero));
}

void gemm(Queue& queue) {
  const Array<double> a(queue, kElements, matrix);
  Array<double> c(queue, kElements, square);
  queue.gemm_strided_batched('N', 'N', kOrder, kOrder, kOrder, 1, a.data(), kOrder, kElements,
                             a.data(), kOrder, kElements, -1, c.data(), kOrder, kElements, count);
  EXPECT(c.holds(zero));
}

void gels(Queue& queue) {
  const Array<double> a(queue, kElements, matrix);
  Array<double> b(queue, kOrder, [](int i, int k) { return 9 * diagonal(i, k); });
  queue.gels_strided_batched('N', kOrder, kOrder, 1, a.data(), kOrder, kElements, b.data(), kOrder,
                             kOrder, nullptr, count);
  EXPECT(b.holds(nine));
}

void potrf(Queue& queue, char uplo) {
  Array<double> a(queue, kElements, square);
  queue.potrf_strided_batched(uplo, kOrder, a.data(), kOrder, kElements, nullptr, count);
  EXPECT(a.holds(matrix));
}

void failures(Queue& queue) {
  const auto fails = [](int problem) { return problem == 16383 || problem == count - 1; };
  const Array<double> a(queue, kElements, [&](int i, int k) {
    return fails(i) && k == kElements - 1 ? -1 : matrix(i, k);
  });
  std::vector<int> infos(count, 9);
  queue.potrf_strided_batched('U', kOrder, a.data(), kOrder, kElements, infos.data(), count);
  EXPECT(sluice_queue_synchronize(queue.get()) == SLUICE_NUMERICAL_FAILURE);
  EXPECT(std::string(sluice_last_error())
             .ends_with("problem 16383: the matrix is not positive definite (info = 3); 1 more "
                        "failed after it"));
  for (int i = 0; i < count; ++i) EXPECT(infos[i] == (fails(i) ? kOrder : 0));
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  count = std::stoi(argv[1]);
  Queue queue(0);
  for (const char jobz : {'V', 'N'}) syev(queue, jobz);
  for (const char uplo : {'L', 'U'}) potrf(queue, uplo);
  gemm(queue);
  gels(queue);
  failures(queue);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
