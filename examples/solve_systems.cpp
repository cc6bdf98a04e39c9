// Solves many independent systems of equations at once. This file has the command line and the
// report; system.cpp has the OpenMP.
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "system.h"

namespace {

constexpr const char* kUsage =
    R"(Usage: solve_systems [--count K] [--one-at-a-time] [ORDER... | FILE]

Solves K dense systems of equations, all at once.

  ORDER...          orders of pseudo-random matrices, taken in turn (default: 512)
  FILE              a square real matrix in Matrix Market format, solved for K right-hand sides
  --count K         the number of systems (default: 32, or the number of orders if that is more)
  --one-at-a-time   wait for each system before starting the next, for comparison
)";

constexpr int kLargestOrder = 46340;  // Its square is the most that LAPACK's int can index.
constexpr int kMostSystems = 100000;
constexpr int kDefaultCount = 32;
constexpr int kDefaultOrder = 512;
constexpr double kWorstResidual = 1e-12;
constexpr std::size_t kRowsShown = 8;

struct Request {
  int count = 0;
  bool one_at_a_time = false;
  std::vector<int> orders;
  SparseMatrix matrix;
};

int whole_number(const std::string& text, int most, const std::string& what) {
  int value = 0;
  const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status != std::errc{} || *stop != '\0' || value < 1 || value > most) {
    throw std::runtime_error(what + " must be a whole number from 1 to " + std::to_string(most) +
                             ", not '" + text + "'");
  }
  return value;
}

SparseMatrix read_file(const std::string& path) {
  if (std::filesystem::is_directory(path)) throw std::runtime_error(path + " is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path + ": " + std::strerror(errno));
  return read_matrix_market(file, path, kLargestOrder);
}

/// Empty if the user asked for help.
std::optional<Request> parse(std::span<char*> arguments) {
  Request request;
  std::vector<std::string> files;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    if (word == "--help" || word == "-h") return std::nullopt;
    if (word == "--one-at-a-time") {
      request.one_at_a_time = true;
    } else if (word == "--count") {
      request.count = whole_number(++i < arguments.size() ? arguments[i] : "", kMostSystems, word);
    } else if (word.find_first_not_of("+-.0123456789") == std::string::npos) {
      request.orders.push_back(whole_number(word, kLargestOrder, "an order"));
    } else if (word.starts_with('-')) {
      throw std::runtime_error("there is no option " + word + "; try --help");
    } else {
      files.push_back(word);
    }
  }
  if (files.size() + (request.orders.empty() ? 0 : 1) > 1) {
    throw std::runtime_error("give either orders or one file");
  }
  if (!files.empty()) request.matrix = read_file(files[0]);
  if (request.orders.empty()) {
    request.orders = {files.empty() ? kDefaultOrder : request.matrix.order};
  }
  if (request.count == 0) {
    request.count = std::max(kDefaultCount, static_cast<int>(request.orders.size()));
  }
  return request;
}

LuSolver choose_solver() {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  const LuSolver solver = lu_solver_for(object);
  std::printf("device:   %s, solving with %s\n",
              omp_get_interop_str(object, omp_ipr_fr_name, nullptr), solver.name);
#pragma omp interop destroy(object)
  return solver;
}

/// Returns the seconds that it took.
double solve_all(std::vector<System>& systems, const LuSolver& solver, bool one_at_a_time) {
  const double start = omp_get_wtime();
  for (System& system : systems) {
    system.start(solver);
    if (one_at_a_time) {
#pragma omp taskwait
    }
  }
#pragma omp taskwait
  return omp_get_wtime() - start;
}

/// Returns whether every system was solved.
bool report_residuals(const std::vector<System>& systems) {
  std::printf("\nsystem   order   residual\n");
  double worst = 0;
  std::size_t failures = 0;
  for (std::size_t k = 0; k < systems.size(); ++k) {
    const System& system = systems[k];
    const int zero_pivot = system.result().info[0];
    const bool solved = zero_pivot == 0 && system.relative_residual() <= kWorstResidual;
    if (solved) worst = std::max(worst, system.relative_residual());
    if (solved ? k >= kRowsShown : ++failures > kRowsShown) continue;
    std::printf("%6zu %7d   ", k, system.order());
    if (zero_pivot > 0) {
      std::printf("singular: pivot %d is zero\n", zero_pivot);
    } else {
      std::printf("%.1e%s\n", system.relative_residual(), solved ? "" : " is too large");
    }
  }
  if (systems.size() > kRowsShown) std::printf("   ...\n");
  std::printf("\nsolved:   %zu of %zu", systems.size() - failures, systems.size());
  if (failures < systems.size()) std::printf(", largest relative residual %.1e", worst);
  std::printf("\n");
  return failures == 0;
}

/// A system is in progress from the start of its assembly to the end of its check.
void report_overlap(const std::vector<System>& systems) {
  std::vector<std::pair<double, int>> changes;
  double in_progress_seconds = 0;
  for (const System& system : systems) {
    changes.emplace_back(system.result().started, +1);
    changes.emplace_back(system.result().finished, -1);
    in_progress_seconds += system.result().finished - system.result().started;
  }
  std::ranges::sort(changes);
  int now = 0;
  int peak = 1;
  double span = 0;  // For which at least one is in progress.
  double previous = 0;
  for (const auto& [time, change] : changes) {
    if (now > 0) span += time - previous;
    previous = time;
    peak = std::max(peak, now += change);
  }
  std::printf("overlap:  %.1f systems in progress on average, %d at most\n",
              span > 0 ? in_progress_seconds / span : 1.0, peak);
}

bool run(const Request& request) {
  const LuSolver solver = choose_solver();
  std::vector<System> systems;
  systems.reserve(static_cast<std::size_t>(request.count));
  for (unsigned k = 0; k < static_cast<unsigned>(request.count); ++k) {
    systems.emplace_back(request.orders[k % request.orders.size()], k, request.matrix);
  }
  const int* starts = request.matrix.column_starts.data();
  const int* rows = request.matrix.rows.data();
  const double* values = request.matrix.values.data();
  const std::size_t columns = request.matrix.column_starts.size();
  const std::size_t entries = request.matrix.values.size();
#pragma omp target enter data map(to : starts[0 : columns], rows[0 : entries], values[0 : entries])
  const double first = solve_all(systems, solver, request.one_at_a_time);
  const double second = solve_all(systems, solver, request.one_at_a_time);
#pragma omp target exit data map(release : starts[0 : columns], rows[0 : entries], \
                                     values[0 : entries])

  const bool solved = report_residuals(systems);
  std::printf("time:     %.1f ms (a first pass, which loads libraries and fills pools: %.1f ms)\n",
              second * 1e3, first * 1e3);
  report_overlap(systems);
  return solved;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto request = parse(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
    if (request) return run(*request) ? 0 : 1;
    std::fputs(kUsage, stdout);
    return 0;
  } catch (const std::exception& error) {
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::fprintf(stderr, "solve_systems: error: %s\n",
                 no_memory ? "the systems do not fit in memory" : error.what());
    return 2;
  }
}
