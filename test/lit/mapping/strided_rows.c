// Strided updates around attached pointers, over separate mappings, and of elements with a mapper.
//
// RUN: %run %t
#include "test.h"

struct Link {
  int value;
  int* next;
};

struct Owner {
  int* item;
};
#pragma omp declare mapper(struct Owner owner) map(owner, owner.item[0 : 1])

static void update_with_a_mapper(void) {
  int items[4] = {0};
  struct Owner owners[2][2] = {{{items}, {items + 1}}, {{items + 2}, {items + 3}}};
  struct Owner* all = owners[0];
#pragma omp target data map(to : all[0 : 4])
  {
#pragma omp target
    for (int i = 0; i < 4; ++i) *owners[i / 2][i % 2].item = 1 + i;
#pragma omp target update from(owners[0 : 2][1 : 1])
  }
  EXPECT(items[0] == 0 && items[1] == 2 && items[2] == 0 && items[3] == 4);
}

int main(void) {
  update_with_a_mapper();
  int target = 7;
  struct Link links[3][2] = {0};
  links[1][1].next = &target;
#pragma omp target data map(to : links)
#pragma omp target data map(to : links[1][1].next[0 : 1])
  {
    links[2][1].value = 5;
#pragma omp target update to(links[0 : 3][1 : 1])
#pragma omp target
    links[0][0].value = links[0][1].value = links[2][1].value + (*links[1][1].next)++;
#pragma omp target update from(links[0 : 3][1 : 1])
  }
  EXPECT(links[0][1].value == 12 && links[0][0].value == 0);
  EXPECT(links[1][1].next == &target && target == 7);

  int rows[3][4] = {0};
  int *first = rows[0], *third = rows[2];
#pragma omp target data map(to : first[0 : 4], third[0 : 4])
  {
#pragma omp target
    first[0] = first[1] = third[1] = 9;
#pragma omp target update from(rows[0 : 3][1 : 2])
  }
  EXPECT(rows[0][0] == 0 && rows[0][1] == 9 && rows[1][1] == 0 && rows[2][1] == 9);
}
