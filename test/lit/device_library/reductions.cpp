// Reductions within a team and across teams, for any numbers of both.
//
// RUN: %run %t > %t.first
// RUN: env SLUICE_SHUFFLE=1 %run %t > %t.second
// RUN: cmp %t.first %t.second
#include <initializer_list>

#include "Inputs/checks.h"

int starts = 0;
#pragma omp declare target enter(starts)

namespace {

// A sum that also counts its terms, so that no unused lane can add to it unseen.
struct Tally {
  long sum = 0;
  short terms = 0;
  char parity = 0;
};

Tally operator+(Tally one, Tally other) {
  return {one.sum + other.sum, static_cast<short>(one.terms + other.terms),
          static_cast<char>(one.parity ^ other.parity)};
}

#pragma omp declare reduction(tally:Tally : omp_out = omp_out + omp_in)

long sum_below(long n) { return n * (n - 1) / 2; }

void combined(int n, int teams, int threads) {
  long sum = 5;
  int most = -1;
  double product = 1;
  Tally all;
  int counts[3] = {};
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) \
    reduction(+ : sum, counts) reduction(max : most) reduction(* : product) reduction(tally : all)
  for (int i = 0; i < n; ++i) {
    sum += i;
    most = i > most ? i : most;
    product *= i < 10 ? 2 : 1;
    all = all + Tally{i, 1, 1};
    ++counts[i % 3];
  }
  EXPECT(sum == 5 + sum_below(n) && most == n - 1 && product == 1024);
  EXPECT(all.sum == sum_below(n) && all.terms == n && all.parity == n % 2);
  EXPECT(counts[0] == (n + 2) / 3 && counts[2] == n / 3);
}

void with_sequential_part(int teams, int threads) {
  long sum = 0;
#pragma omp target teams distribute num_teams(teams) reduction(+ : sum)
  for (int row = 0; row < 20; ++row) {
    long of_row = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : of_row)
    for (int i = 0; i < 100; ++i) of_row += i;
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
    for (int i = 0; i < 50; ++i) sum += of_row;
  }
  EXPECT(sum == sum_below(100) * 20 * 50);

  // A setting keeps the optimiser from letting all threads run the sequential part.
  sum = 0;
#pragma omp target teams num_teams(teams) reduction(+ : sum)
  {
    sum += 1;
#pragma omp parallel num_threads(threads) reduction(+ : sum)
    sum += 2;
    omp_set_num_threads(1);
  }
  EXPECT(sum == static_cast<long>(teams) * (1 + (2 * threads)));
}

long counted_zero() {
  add_one(&starts);
  return 0;
}

#pragma omp declare reduction(counted:long : omp_out += omp_in) \
    initializer(omp_priv = counted_zero())

// Each thread starts one private copy for its team and one for itself, however long the loop is.
void reduces_once() {
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(64) \
    reduction(counted : sum)
  for (int i = 0; i < 5000; ++i) sum += i;
#pragma omp target update from(starts)
  EXPECT(sum == sum_below(5000) && starts == 2 * 2 * 64);
}

void rounds_alike() {
  float sum = 0;
  double exact = 0;
#pragma omp target teams distribute parallel for num_teams(37) reduction(+ : sum, exact)
  for (int i = 1; i < 9000; ++i) {
    sum += 1.0F / static_cast<float>(i);
    exact += 1.0 / i;
  }
  EXPECT(sum > exact - 1e-4 && sum < exact + 1e-4 && exact > 9.68 && exact < 9.69);
  printf("%a %a\n", sum, exact);
}

}  // namespace

static void teams_of_different_sizes(int count) {
  int sum = 0;
#pragma omp target teams num_teams(3) reduction(+ : sum)
#pragma omp distribute parallel for reduction(+ : sum) num_threads(5 + omp_get_team_num())
  for (int i = 0; i < count; ++i) sum += i;
  EXPECT(sum == count * (count - 1) / 2);
#if __clang_major__ < 23  // docs/device-library.md has this among the limits.
#pragma omp target teams num_teams(3) reduction(+ : sum)
#pragma omp distribute parallel for reduction(+ : sum) if (omp_get_team_num() != 1)
  for (int i = 0; i < count; ++i) sum += i;
  EXPECT(sum == count * (count - 1));
#endif
}

int main() {
  teams_of_different_sizes(7);
  teams_of_different_sizes(259);
  for (const int threads : {1, 2, 31, 33, 96}) {
    for (const int teams : {1, 2, 35}) {
      combined(777, teams, threads);
      with_sequential_part(teams, threads);
    }
  }
  combined(3000, 2, 256);
  combined(3000, 1500, 2);  // More teams than the compiler makes room for.
  reduces_once();
  rounds_alike();
}
