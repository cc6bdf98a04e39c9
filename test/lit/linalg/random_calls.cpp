// Threads make random calls on a few matrices of their own, over queues of their own and one that
// all share, with no more waits than the data needs. The results are those of taking the calls in
// turn.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// RUN: %run %t 1
// RUN: env SLUICE_MAX_PENDING=2 %run %t 2
// RUN: env SLUICE_SHUFFLE=3 %run %t 3
#include <deque>
#include <thread>

#include "matrices.h"

using sluice::Queue;

namespace {

constexpr int kMatrices = 12, kSide = 2, kElements = kSide * kSide, kSteps = 1500;

// Products with these two keep all elements small whole numbers, and do not commute.
const std::vector<Matrix>& factors() {
  static const std::vector<Matrix> kFactors{
      Matrix::of(kSide, kSide, [](int i, int j) { return i - j; }),
      Matrix::of(kSide, kSide, [](int i, int j) { return i == j ? 1 - 2 * i : 0; })};
  return kFactors;
}

void make_calls(unsigned seed, Queue& shared) {
  std::mt19937 random(seed);
  const auto fresh = [&] {
    return Matrix::of(kSide, kSide, [&](int, int) { return random() % 100; });
  };
  std::vector<Matrix> model = several(kMatrices, fresh);
  const OnDevice<double> data(model, 0), factor(factors(), 0);
  Queue first(0), second(0);
  Queue* const queues[] = {&first, &second, &shared};
  Queue* queue = &first;
  std::deque<std::pair<Matrix, Matrix>> found_and_wanted;

  for (int step = 0; step < kSteps; ++step) {
    const int to = int(random() % kMatrices),
              from = int((to + 1 + random() % (kMatrices - 1)) % kMatrices);
    const unsigned choice = random() % 100;
    if (choice < 75) {
      const int which = int(random() % 2);
      queue->gemm('N', 'N', kSide, kSide, kSide, 1, factor.at(which), kSide, data.at(from), kSide,
                  0, data.at(to), kSide);
      model[to] = factors()[which] * model[from];
    } else if (choice < 83) {  // Through the host, where the next call reads what this one writes.
      Matrix& found = found_and_wanted.emplace_back(Matrix(1, 1), Matrix(1, 1)).first;
      queue->dot(kElements, data.at(from), 1, factor.at(0), 1, found.values.data());
      queue->memcpy(data.at(to), found.values.data(), sizeof(double));
      found_and_wanted.back().second(0, 0) = model[to](0, 0) =
          model[from](1, 0) - model[from](0, 1);
    } else if (choice < 88) {
      Matrix& found = found_and_wanted.emplace_back(Matrix(kSide, kSide), model[from]).first;
      queue->copy_matrix(kSide, kSide, data.at(from), kSide, found.values.data(), kSide);
    } else if (choice < 93) {
      model[to] = fresh();
      const Matrix& source = found_and_wanted.emplace_back(model[to], model[to]).first;
      queue->copy_matrix(kSide, kSide, source.values.data(), kSide, data.at(to), kSide);
    } else if (choice < 99) {
      Queue* const next = queues[random() % 3];
      next->wait(*std::exchange(queue, next));
    } else {
      queue->synchronize();
      for (const auto& [found, wanted] : std::exchange(found_and_wanted, {}))
        EXPECT(found == wanted);
    }
  }
  queue->synchronize();
  for (const auto& [found, wanted] : found_and_wanted) EXPECT(found == wanted);
  for (int k = 0; k < kMatrices; ++k) EXPECT(data.read(k) == model[k]);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  Queue shared(0);
  std::deque<std::jthread> threads;
  for (unsigned k = 0; k < 4; ++k)
    threads.emplace_back(make_calls, 4 * std::stoul(argv[1]) + k, std::ref(shared));
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
