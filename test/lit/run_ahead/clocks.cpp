// Every clock that the program reads finds the regions before it finished, however it is linked.
//
// UNSUPPORTED: sanitizer
// BUILD: %{gcc} -O2 -shared -fPIC %S/Inputs/library_clocks.c -o %t.so -Wl,-soname,clocks.cpp.tmp.so
// BUILD: %cxx %s %t.so -Wl,-rpath,'$ORIGIN' -o %t
// BUILD: %cxx %s %t.so -Wl,-rpath,'$ORIGIN' -o %t.now -fno-plt -Wl,-z,now,-z,relro
// BUILD: %cxx %s %t.so -Wl,-rpath,'$ORIGIN' -o %t.fixed -fno-pie -no-pie -static-libstdc++
// RUN: %ahead %run %t 2>&1 | FileCheck %s
// RUN: %ahead %run %t.now 2>&1 | FileCheck %s
// RUN: %ahead %run %t.fixed 2>&1 | FileCheck %s
// RUN: %ahead %by_library_path %t 2>&1 | FileCheck %s
// CHECK: sluice: constructs run ahead: 19
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

#include <chrono>
#include <thread>

#include "Inputs/slow_region.h"

extern "C" {
double library_seconds();
// NOLINTBEGIN(readability-identifier-naming): they pass for MPI's.
double MPI_Wtime();
double MPI_Weigh(int, int, int, int, int, int, int, double, double);
// NOLINTEND(readability-identifier-naming)
}

namespace {

int cell;
int (*volatile stored_clock)(clockid_t, timespec*) = clock_gettime;

template <class Clock>
double seconds_of() {
  return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

template <class Read>
double seconds_by(const Read& read) {
  timespec now{};
  read(&now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
}

template <class Read>
bool tells_true_time(const Read& read) {
  const double start = read();
  slow_region(&cell);
  return covers_the_pause(read() - start);
}

// For the clocks that are too coarse to show the pause, or count the CPU's time.
template <class Call>
bool waits(const Call& call) {
  const double start = slow_region(&cell);
  call();
  return has_waited(start);
}

double seconds_in_team() {
  double seconds = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) seconds = omp_get_wtime();
  return seconds;
}

double seconds_on_new_thread() {
  double seconds = 0;
  std::thread([&] { seconds = omp_get_wtime(); }).join();
  return seconds;
}

}  // namespace

int main() {
#pragma omp target data map(tofrom : cell)
  {
    EXPECT(tells_true_time([] { return omp_get_wtime(); }));
    EXPECT(tells_true_time(seconds_of<std::chrono::steady_clock>));
    EXPECT(tells_true_time(seconds_of<std::chrono::system_clock>));
    EXPECT(tells_true_time(
        [] { return seconds_by([](timespec* now) { clock_gettime(CLOCK_MONOTONIC, now); }); }));
    EXPECT(tells_true_time(
        [] { return seconds_by([](timespec* now) { stored_clock(CLOCK_MONOTONIC, now); }); }));
    EXPECT(tells_true_time(
        [] { return seconds_by([](timespec* now) { timespec_get(now, TIME_UTC); }); }));
    EXPECT(tells_true_time([] {
      return seconds_by([](timespec* now) { syscall(SYS_clock_gettime, CLOCK_MONOTONIC, now); });
    }));
    EXPECT(tells_true_time([] {
      timeval now{};
      gettimeofday(&now, nullptr);
      return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_usec) * 1e-6);
    }));
    EXPECT(tells_true_time(library_seconds));
    EXPECT(tells_true_time([] { return MPI_Wtime(); }));
    EXPECT(tells_true_time(seconds_in_team));
    EXPECT(waits([] { EXPECT(clock() >= 0); }));
    EXPECT(waits([] { EXPECT(time(nullptr) > 0); }));
    EXPECT(waits([] {
      tms used{};
      times(&used);
    }));
    EXPECT(waits([] {
      rusage used{};
      getrusage(RUSAGE_SELF, &used);
    }));
    EXPECT(waits([] { EXPECT(MPI_Weigh(1, 2, 3, 4, 5, 6, 7, 8, 9) == 123456789); }));
    EXPECT(waits([] {
      errno = EDOM;
      omp_get_wtime();
      EXPECT(errno == EDOM);
    }));
    const double start = omp_get_wtime();
    slow_region(&cell);
    EXPECT(covers_the_pause(seconds_on_new_thread() - start));
  }
  EXPECT(cell == 18);
}
