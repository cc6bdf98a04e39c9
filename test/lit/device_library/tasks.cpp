// Tasks run at once, with their private variables, and so satisfy their dependences.
//
// RUN: %run %t
#include "Inputs/checks.h"

namespace {

struct Counted {
  explicit Counted(int* counter) : alive(counter) { ++*alive; }
  Counted(const Counted& other) : Counted(other.alive) {}
  ~Counted() { --*alive; }

  int* alive;
};

int fibonacci(int n) {
  if (n < 2) return n;
  int first = 0;
  int second = 0;
#pragma omp task shared(first)
  first = fibonacci(n - 1);
#pragma omp task shared(second) if (n % 2 == 0)
  second = fibonacci(n - 2);
#pragma omp taskwait
  return first + second;
}

void plain_tasks() {
  int got[8] = {};
#pragma omp target map(got)
  {
    got[0] = fibonacci(4);
#pragma omp task shared(got) depend(out : got[1])
    got[1] = 4;
#pragma omp task shared(got) depend(in : got[1]) untied
    {
      got[2] = got[1];
#pragma omp taskyield
      got[2] *= 2;
    }
#pragma omp task shared(got) final(true)
#pragma omp task shared(got)
    got[3] = omp_in_final() + omp_in_explicit_task();
#pragma omp taskwait
    got[4] = omp_in_final() + omp_in_explicit_task();
    const Counted counted(&got[5]);
#pragma omp task shared(got) firstprivate(counted)
    got[6] = *counted.alive;
#pragma omp taskwait
  }
  EXPECT(got[0] == 3 && got[2] == 8);
  EXPECT(got[3] == 2 && got[4] == 0);
  EXPECT(got[6] == 2);
  EXPECT(got[5] == 0);
}

void task_loops(unsigned zero) {
  static Visits v;
  int tasks[2] = {};
  int last = 0;
  int sum = 0;
#pragma omp target parallel num_threads(2) map(v, tasks, last, sum)
#pragma omp single
  {
    int is_new = 1;
#pragma omp taskloop grainsize(4)
    for (unsigned i = 0; i < zero; ++i) visit(&v, i);
#pragma omp taskloop num_tasks(7) firstprivate(is_new) lastprivate(last)
    for (int i = 0; i < 100; ++i) {
      visit(&v, i);
      tasks[0] += is_new;
      is_new = 0;
      last = i;
    }
#pragma omp taskloop grainsize(30) firstprivate(is_new) reduction(+ : sum)
    for (int i = 99; i >= 0; --i) {
      visit(&v, i);
      tasks[1] += is_new;
      is_new = 0;
      sum += i;
    }
  }
  EXPECT(each_ran(&v, 100, 2) && tasks[0] == 7 && tasks[1] == 3 && last == 99 && sum == 4950);
}

}  // namespace

int main(int argc, char** /*argv*/) {
  plain_tasks();
  task_loops(static_cast<unsigned>(argc) - 1);
}
