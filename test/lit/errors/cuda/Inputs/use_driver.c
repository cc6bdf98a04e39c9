// Does what its first argument names, with the cubins that follow as the images of one module.
#include <elf.h>
#include <string.h>

#include "test.h"

struct Dim3 {
  unsigned x, y, z;
};
void __tgt_register_lib(void* descriptor);
const char* omp_get_uid_from_device(int device);
// NOLINTNEXTLINE(readability-identifier-naming)
unsigned llvmLaunchKernel(const void* stub, struct Dim3 grid, struct Dim3 block,
                          const void* arguments, size_t shared_bytes, void* stream);

static struct {
  const void *id, *name;
  long bytes, flags;
} entry = {&entry, "kernel"};

// Each gets its number, from 1, in a spare byte of its header.
static void register_images(int count, char** paths) {
  static _Alignas(8) char bytes[2][1 << 16];
  static const void* images[2][4];
  static struct {
    int image_count;
    const void *images, *first_entry, *end_of_entries;
  } descriptor = {0, images, &entry, &entry + 1};
  for (int i = 0; i < count; ++i) {
    FILE* file = fopen(paths[i], "rb");
    EXPECT(file);
    images[i][0] = bytes[i];
    images[i][1] = bytes[i] + fread(bytes[i], 1, sizeof bytes[i], file);
    images[i][2] = &entry;
    images[i][3] = &entry + 1;
    fclose(file);
    bytes[i][EI_PAD] = (char)++descriptor.image_count;
  }
  __tgt_register_lib(&descriptor);
}

static void launch(size_t shared_bytes) {
  const struct Dim3 one = {1, 1, 1};
  const struct {
    void* address;
    int number;
  } values = {NULL, 0};
  const struct {
    size_t bytes;
    const void* data;
  } arguments = {sizeof values, &values};
  llvmLaunchKernel(&entry, one, one, &arguments, shared_bytes, NULL);
}

static void copy_rectangle(void) {
  const int host = omp_get_initial_device();
  char text[] = "abcdefghi";
  char* from = omp_target_alloc(sizeof text, 0);
  char* to = omp_target_alloc(4, 0);
  const size_t volume[] = {2, 2}, origin[] = {0, 0}, corner[] = {1, 1}, sizes[] = {3, 3};
  EXPECT(!omp_target_memcpy(from, text, sizeof text, 0, 0, 0, host));
  EXPECT(!omp_target_memcpy_rect(to, from, 1, 2, volume, origin, corner, volume, sizes, 0, 0));
  EXPECT(!omp_target_memcpy(text, to, 4, 0, 0, host, 0));
  printf("copied %.4s\n", text);
}

static void copy_behind_gate(void) {
  static char registered[8192];
  static int gated;
  char* on_device = omp_target_alloc(64, 0);
  EXPECT(llvm_omp_target_lock_mem(registered, 64, 0));
  printf("kernels see %p and %p\n", on_device, registered + 4096);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : gated)
    {
      EXPECT(await_flag(&gated, 1));
      EXPECT(!omp_target_memcpy(on_device, registered, 64, 0, 0, 0, omp_get_initial_device()));
      EXPECT(!omp_target_memcpy(registered, on_device, 64, 0, 0, omp_get_initial_device(), 0));
    }
    omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) nowait depend(in : gated)
    EXPECT(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL));
#pragma omp interop destroy(object) nowait
    __atomic_store_n(&gated, 1, __ATOMIC_RELEASE);
  }
}

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  register_images(argc - 2, argv + 2);
  if (strcmp(argv[1], "launch") == 0) launch(0);
  if (strcmp(argv[1], "rectangle") == 0) copy_rectangle();
  if (strcmp(argv[1], "gate") == 0) copy_behind_gate();
  if (strcmp(argv[1], "id") == 0) puts(omp_get_uid_from_device(0));
  if (strcmp(argv[1], "shared") == 0) {
    const size_t sizes[] = {49152, 99000, 60000, 99001};
    for (int i = 0; i < 4; ++i) launch(sizes[i]);
  }
}
