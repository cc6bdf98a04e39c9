// The programs of models.h as people write them: blocking regions on data that stays on the device.
// Usage: models_bench [CASE...]. models_limit.cu does the same work by hand.
#include "by_openmp.h"
#include "models.h"

namespace {

/// Returns the milliseconds that `work` takes while the state is on the device.
template <class T, class Work>
double with_mapped(std::vector<T> state, void (*check)(const std::vector<T>&), const Work& work) {
  T* const all = state.data();
  double time = 0;
#pragma omp target data map(tofrom : all[0 : state.size()])
  time = bench::seconds([&] { work(all); });
  check(state);
  return time * 1e3;
}

void run_hydro(double* state) {
  using namespace hydro;  // NOLINT(google-build-using-namespace)
  double dt = 0;
  for (int step = 0; step < kSteps; ++step) {
    if (step % kStepsPerSearch == 0) {
      double highest = 0;
#pragma omp target teams distribute parallel for reduction(max : highest)
      for (int i = 0; i < kCells; ++i) highest = std::fmax(highest, speed(fields_in(state), i));
      dt = time_step(highest);
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < kCells; ++i) accelerate(fields_in(state), i, dt);
#pragma omp target teams distribute parallel for
    for (int y = 0; y < kSide; ++y) close_left_wall(fields_in(state), y);
#pragma omp target teams distribute parallel for
    for (int x = 0; x < kSide; ++x) close_lower_wall(fields_in(state), x);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < kCells; ++i) compress(fields_in(state), i, dt);
  }
}

void run_gradients(double* x) {
  using namespace gradients;  // NOLINT(google-build-using-namespace)
  double *r = x + kCells, *p = r + kCells, *q = p + kCells;
  double rr = kCells;
  for (int step = 0; step < kSteps; ++step) {
    double pq = 0;
#pragma omp target teams distribute parallel for reduction(+ : pq)
    for (int i = 0; i < kCells; ++i) pq += p[i] * (q[i] = product(p, i));
    const double alpha = rr / pq;
    double next_rr = 0;
#pragma omp target teams distribute parallel for reduction(+ : next_rr)
    for (int i = 0; i < kCells; ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next_rr += r[i] * r[i];
    }
    const double beta = next_rr / rr;
    rr = next_rr;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < kCells; ++i) p[i] = r[i] + (beta * p[i]);
  }
}

void run_wavefront(int* table) {
  using namespace wavefront;  // NOLINT(google-build-using-namespace)
  for (int diagonal = 0; diagonal <= kLastDiagonal; ++diagonal) {
    const int count = rows(diagonal);
#pragma omp target teams distribute parallel for
    for (int k = 0; k < count; ++k) fill(table, diagonal, first_row(diagonal) + k);
  }
}

}  // namespace

int main(int argc, char** argv) {
  bench::require_device();
  bench::run(
      argc, argv,
      {{"hydro", "ms", [] { return with_mapped(hydro::initial_state(), hydro::check, run_hydro); }},
       {"gradients", "ms",
        [] { return with_mapped(gradients::initial_state(), gradients::check, run_gradients); }},
       {"wavefront", "ms",
        [] { return with_mapped(wavefront::initial_state(), wavefront::check, run_wavefront); }}});
}
