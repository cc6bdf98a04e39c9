// Linear algebra on Sluice's queues. solver_limit.cu does the same with the libraries alone.
// Usage: linalg_bench [CASE...], or linalg_bench repeats.
#include <omp.h>
#include <unistd.h>

#include <fstream>
#include <sluice/queue.hpp>

#include "solver_cases.h"

namespace {

using namespace bench;  // NOLINT(google-build-using-namespace)
using sluice::Queue;

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(long count)
      : count_(static_cast<std::size_t>(count)),
        data_(static_cast<T*>(omp_target_alloc(bytes(), 0))) {
    require(data_ != nullptr, "out of memory");
  }
  explicit DeviceArray(const std::vector<T>& values)
      : DeviceArray(static_cast<long>(values.size())) {
    omp_target_memcpy(data_, values.data(), bytes(), 0, 0, 0, omp_get_initial_device());
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { omp_target_free(data_, 0); }

  T* operator+(long offset) const { return data_ + offset; }
  [[nodiscard]] std::size_t bytes() const { return count_ * sizeof(T); }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(count_);
    omp_target_memcpy(values.data(), data_, bytes(), 0, 0, omp_get_initial_device(), 0);
    return values;
  }

 private:
  const std::size_t count_;
  T* const data_;
};

Queue& queue(int index) {
  static auto* const all = [] {
    auto* const queues = new std::vector<Queue>();
    while (queues->size() < Eigenproblems::kFew) queues->emplace_back(0);
    return queues;
  }();
  return all->at(static_cast<std::size_t>(index));
}

enum class Method { jacobi, divide_and_conquer, loop, batched };

struct Times {
  double until_return;
  double whole;
};

Times eigen(Method method, const Eigenproblems& problems) {
  const int n = problems.n, count = problems.count;
  const DeviceArray<double> a(problems.matrices), w(long{count} * n);
  const int queues = method == Method::loop || method == Method::batched ? 1 : count;
  Times times{};
  times.whole = seconds([&] {
    times.until_return = seconds([&] {
      if (method == Method::batched) {
        queue(0).syev_strided_batched('V', 'L', n, a + 0, n, problems.elements, w + 0, n, nullptr,
                                      count);
        return;
      }
      const auto solve = method == Method::jacobi ? &Queue::syevj<double> : &Queue::syevd<double>;
      for (int k = 0; k < count; ++k)
        (queue(k % queues).*solve)('V', 'L', n, a + k * problems.elements, n, w + long{k} * n,
                                   nullptr);
    });
    for (int k = 0; k < queues; ++k) queue(k).synchronize();
  });
  problems.check(w.read());
  return times;
}

Times eigen(Method method) {
  static const Eigenproblems kProblems;
  return eigen(method, kProblems);
}

template <int Order>
double many_eigenproblems() {
  static const Eigenproblems kProblems(Order, kManyProblems);
  return eigen(Method::batched, kProblems).whole * 1e3;
}

/// The systems on the device.
template <class T>
class Solver : protected Systems<T> {
 public:
  using Systems<T>::Systems;

  void reset() { queue(0).memcpy(work_ + 0, source_ + 0, work_.bytes()); }

  /// As in solver_limit.cu, nothing but the reset comes between two measurements.
  template <class Derived>
  double milliseconds(void (Derived::*solve)()) {
    const double time = median([&] {
      reset();
      queue(0).synchronize();
      return seconds([&] {
        (static_cast<Derived*>(this)->*solve)();
        queue(0).synchronize();
      });
    });
    finish();
    return time * 1e3;
  }

  void finish() {
    queue(0).synchronize();
    this->check(work_.read());
  }

 protected:
  const DeviceArray<T> source_{this->data};
  const DeviceArray<T> work_{this->data};
  const DeviceArray<int> infos_{this->count};
};

class Fits : public Solver<float> {
 public:
  Fits(int rows, int columns) : Solver(rows, columns, kFits) {}

  void one_by_one() {
    Queue& only = queue(0);
    for (int k = 0; k < count; ++k)
      only.gels('N', m, n, 1, work_ + matrix(k), m, work_ + right_side(k), m, infos_ + k);
  }

  void three_calls_each() {
    Queue& only = queue(0);
    for (int k = 0; k < count; ++k) {
      float* const a = work_ + matrix(k);
      float* const b = work_ + right_side(k);
      float* const tau = taus_ + long{k} * n;
      only.geqrf(m, n, a, m, tau, infos_ + k);
      only.ormqr('L', 'T', m, 1, n, a, m, tau, b, m, infos_ + k);
      only.trsm('L', 'U', 'N', 'N', n, 1, 1, a, m, b, m);
    }
  }

  void batched() {
    queue(0).gels_strided_batched('N', m, n, 1, work_ + 0, m, matrix(1), work_ + right_side(0), m,
                                  m, infos_ + 0, count);
  }

 private:
  const DeviceArray<float> taus_{long{count} * n};
};

class SquareSystems : public Solver<double> {
 public:
  explicit SquareSystems(int order) : Solver(order, order, kManyProblems) {}

  void batched() {
    queue(0).gesv_strided_batched(n, 1, work_ + 0, n, matrix(1), pivots_ + 0, n,
                                  work_ + right_side(0), n, n, infos_ + 0, count);
  }

 private:
  const DeviceArray<int> pivots_{long{count} * n};
};

template <int Order>
double many_systems() {
  static SquareSystems systems(Order);
  return systems.milliseconds(&SquareSystems::batched);
}

double resident_mib() {
  long size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return static_cast<double>(resident * sysconf(_SC_PAGESIZE)) / (1 << 20);
}

// With no wait among them.
void repeat_loop() {
  Fits fits(32, 8);
  for (int repeat = 1; repeat <= 1000; ++repeat) {
    fits.reset();
    fits.one_by_one();
    if (repeat == 100 || repeat == 1000)
      print("resident_after_" + std::to_string(repeat), resident_mib(), "MiB");
  }
  fits.finish();
}

double mixed(bool on_one_queue) {
  constexpr int n = Mixed::kOrder, threads = Mixed::kThreads;
  static const Mixed kProblem;
  const DeviceArray<double> g(kProblem.g), matrices(threads * Mixed::kElements),
      vectors(long{threads} * n);
  std::vector<double> norms(std::size_t{threads} * Mixed::kRounds);
  const double time = seconds([&] {
    on_threads(threads, [&](int k) {
      Queue& own = queue(on_one_queue ? 0 : k);
      double* const a = matrices + k * Mixed::kElements;
      double* const b = vectors + long{k} * n;
      for (int round = 0; round < Mixed::kRounds; ++round) {
        own.gemm('N', 'T', n, n, n, 1, g + 0, n, g + 0, n, 0, a, n);
        own.gemv('N', n, n, 1, a, n, g + 0, 1, 0, b, 1);
        own.potrf('L', n, a, n);
        own.potrs('L', n, 1, a, n, b, n);
        own.nrm2(n, b, 1, norms.data() + long{k} * Mixed::kRounds + round);
      }
      own.synchronize();
    });
  });
  kProblem.check(norms);
  return time * 1e3;
}

}  // namespace

int main(int argc, char** argv) try {
  queue(0);
  if (argc == 2 && std::string(argv[1]) == "repeats") {
    repeat_loop();
    return 0;
  }
  const auto return_share = [] {
    const Times times = eigen(Method::jacobi);
    return 100 * times.until_return / times.whole;
  };
  run(argc, argv,
      {{"syevj", "ms", [] { return eigen(Method::jacobi).whole * 1e3; }},
       {"syevj_until_return", "%", return_share},
       {"syevd", "ms", [] { return eigen(Method::divide_and_conquer).whole * 1e3; }},
       {"syevd_loop", "ms", [] { return eigen(Method::loop).whole * 1e3; }},
       {"syev_batched", "ms", [] { return eigen(Method::batched).whole * 1e3; }},
       {"syev_3", "ms", many_eigenproblems<3>},
       {"syev_16", "ms", many_eigenproblems<16>},
       {"gesv_8", "ms", many_systems<8>},
       {"gesv_32", "ms", many_systems<32>},
       {"gels_batched", "ms", [] { return Fits(32, 8).milliseconds(&Fits::batched); }},
       {"gels_batched_128", "ms", [] { return Fits(128, 16).milliseconds(&Fits::batched); }},
       {"gels_loop", "ms", [] { return Fits(32, 8).milliseconds(&Fits::one_by_one); }},
       {"gels_sequence", "ms", [] { return Fits(32, 8).milliseconds(&Fits::three_calls_each); }},
       {"mixed", "ms", [] { return mixed(false); }},
       {"mixed_one_queue", "ms", [] { return mixed(true); }}});
} catch (const std::exception& error) {
  require(false, error.what());
}
