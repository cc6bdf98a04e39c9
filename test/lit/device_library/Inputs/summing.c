// A kernel with more teams than LLVM's library has records for.
long sum_below(int n) {
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(1030) thread_limit(32) reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += i;
  return sum;
}
