// For tests that call the runtime as a compiler would.
#ifndef SLUICE_TEST_BY_HAND_H
#define SLUICE_TEST_BY_HAND_H

#include "test.h"

enum { kTo = 0x1, kFrom = 0x2, kParameter = 0x20 };

#define MAP_LIST int count, void **bases, void **begins, const long *sizes, const long *types
void __tgt_register_lib(void* descriptor);
void __tgt_target_data_begin(long device, MAP_LIST);
int __tgt_target(long device, const void* region, MAP_LIST);

// Registers a file as an image with one kernel, and returns the kernel's id.
static inline const void* register_kernel(const char* path, const char* name) {
  enum { kRoom = 1 << 20 };
  struct Module {
    struct {
      const void *id, *name;
      long bytes, flags;
    } entry;
    const void* image[4];
    struct {
      int image_count;
      const void *images, *first_entry, *end_of_entries;
    } descriptor;
    _Alignas(8) char bytes[kRoom];
  }* module = calloc(1, sizeof *module);
  FILE* file = fopen(path, "rb");
  EXPECT(module && file);
  const size_t size = fread(module->bytes, 1, kRoom, file);
  fclose(file);
  module->entry.id = module;
  module->entry.name = name;
  module->image[0] = module->bytes;
  module->image[1] = module->bytes + size;
  module->descriptor.image_count = 1;
  module->descriptor.images = module->image;
  module->descriptor.first_entry = module->image[2] = &module->entry;
  module->descriptor.end_of_entries = module->image[3] = &module->entry + 1;
  __tgt_register_lib(&module->descriptor);
  return module;
}

#endif
