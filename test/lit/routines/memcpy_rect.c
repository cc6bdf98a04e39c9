// Rectangular copies between every pair of places move their volume and nothing else, blocking and
// deferred, whether they fit one staging buffer or not.
//
// RUN: %run %t
#include <string.h>

#include "test.h"

struct Case {
  size_t element, volume[3], to_offsets[3], from_offsets[3], to_sizes[3], from_sizes[3];
};

static const struct Case kCases[] = {
    {4, {2, 3, 4}, {1, 0, 2}, {0, 2, 1}, {4, 5, 6}, {3, 7, 9}},
    {3, {2, 5, 1}, {0, 0, 3}, {1, 0, 0}, {2, 5, 4}, {3, 5, 2}},  // Planes continue the rows.
    {8, {2, 2, 6}, {0, 1, 0}, {1, 3, 0}, {2, 4, 6}, {3, 5, 6}},  // Rows are whole.
    {1, {2, 0, 4}, {0, 0, 0}, {0, 0, 0}, {2, 2, 4}, {2, 2, 4}},  // Empty.
    {8, {1, 3000, 100}, {0, 1, 3}, {0, 0, 1}, {1, 3001, 110}, {1, 3000, 101}},
    {1, {1, 2, 2200001}, {0, 0, 5}, {0, 0, 0}, {1, 2, 2200010}, {1, 2, 2200003}},
};

static size_t offset_of(const size_t* sizes, const size_t* first, size_t i, size_t j) {
  return (((first[0] + i) * sizes[1] + first[1] + j) * sizes[2]) + first[2];
}

static void check(const struct Case* c, int to_device, int from_device, int deferred) {
  const int host = omp_get_initial_device();
  const size_t to_bytes = c->element * c->to_sizes[0] * c->to_sizes[1] * c->to_sizes[2];
  const size_t from_bytes = c->element * c->from_sizes[0] * c->from_sizes[1] * c->from_sizes[2];
  unsigned char *source = malloc(from_bytes), *wanted = malloc(to_bytes), *got = malloc(to_bytes);
  for (size_t i = 0; i < from_bytes; ++i) source[i] = i % 251;
  memset(wanted, 0xfe, to_bytes);
  for (size_t i = 0; i < c->volume[0]; ++i) {
    for (size_t j = 0; j < c->volume[1]; ++j) {
      memcpy(wanted + c->element * offset_of(c->to_sizes, c->to_offsets, i, j),
             source + c->element * offset_of(c->from_sizes, c->from_offsets, i, j),
             c->element * c->volume[2]);
    }
  }

  void *to = omp_target_alloc(to_bytes, to_device),
       *from = omp_target_alloc(from_bytes, from_device);
  EXPECT(omp_target_memset(to, 0x7fe, to_bytes, to_device) == to);
  EXPECT(omp_target_memcpy(from, source, from_bytes, 0, 0, from_device, host) == 0);
  if (deferred) {
    EXPECT(omp_target_memcpy_rect_async(to, from, c->element, 3, c->volume, c->to_offsets,
                                        c->from_offsets, c->to_sizes, c->from_sizes, to_device,
                                        from_device, 0, NULL) == 0);
#pragma omp taskwait
  } else {
    EXPECT(omp_target_memcpy_rect(to, from, c->element, 3, c->volume, c->to_offsets,
                                  c->from_offsets, c->to_sizes, c->from_sizes, to_device,
                                  from_device) == 0);
  }
  EXPECT(omp_target_memcpy(got, to, to_bytes, 0, 0, host, to_device) == 0);
  EXPECT(memcmp(got, wanted, to_bytes) == 0);
  omp_target_free(to, to_device);
  omp_target_free(from, from_device);
  free(source), free(wanted), free(got);
}

int main(void) {
  const int places[] = {omp_get_initial_device(), 0, omp_get_num_devices() - 1};
  for (size_t k = 0; k < sizeof kCases / sizeof *kCases; ++k) {
    for (int way = 0; way < 18; ++way)
      check(&kCases[k], places[way % 3], places[way / 3 % 3], way / 9);
  }
  EXPECT(omp_target_memcpy_rect(NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, 0, places[0]) >= 3);
}
