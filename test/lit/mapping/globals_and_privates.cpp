// Declare target variables, firstprivate copies, lambdas and user mappers.
//
// RUN: %run %t
#include "test.h"

int counter = 3;
int linked[4] = {1, 2, 3, 4};
#pragma omp declare target enter(counter) link(linked)

struct List {
  int length;
  int* items;
};
#pragma omp declare mapper(List list) map(list, list.items[0 : list.length])

int main() {
  for (int device = 0; device < omp_get_num_devices(); ++device) {
#pragma omp target device(device) map(tofrom : linked)
    counter += linked[3]++;
  }
  EXPECT(counter == 3);
  for (int device = 0; device < omp_get_num_devices(); ++device) {
#pragma omp target update device(device) from(counter)
    EXPECT(counter == 7 + device);  // Each device has its own.
  }

  int table[300] = {};
  table[299] = 9;
  int seen = 0;
#pragma omp target firstprivate(table) map(from : seen)
  seen = table[299]++;
  EXPECT(seen == 9 && table[299] == 9);

  auto add = [&seen](int amount) { seen += amount; };
#pragma omp target map(tofrom : seen)
  add(2);
  add(1);
  EXPECT(seen == 12);

  int first[2] = {1, 2};
  int second[3] = {3, 4, 5};
  List lists[2] = {{2, first}, {3, second}};
#pragma omp target map(tofrom : lists)
  for (List& list : lists) list.items[list.length - 1] *= 10;
  EXPECT(lists[0].items == first && first[1] == 20 && second[2] == 50);
  EXPECT(!omp_target_is_present(second, omp_get_default_device()));
}
