// Linked into a program with --wrap=__tgt_register_lib, this passes its x86_64 images off as cubins
// for sm_90. Sluice then gives them to the driver, and the simulated one runs them.
#include <elf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct Image {
  char *begin, *end;
  void *first_entry, *end_of_entries;
};

struct Descriptor {
  int image_count;
  const struct Image* images;
};

static void relabel(char* image) {
  Elf64_Ehdr header;
  memcpy(&header, image, sizeof header);
  if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_X86_64) return;
  header.e_machine = EM_CUDA;
  header.e_flags = 90;
  const size_t offset = (uintptr_t)image % (size_t)sysconf(_SC_PAGESIZE);
  if (mprotect(image - offset, offset + sizeof header, PROT_READ | PROT_WRITE) != 0) abort();
  memcpy(image, &header, sizeof header);
}

// NOLINTBEGIN(readability-identifier-naming)
void __real___tgt_register_lib(const struct Descriptor* descriptor);

__attribute__((visibility("hidden"))) void __wrap___tgt_register_lib(
    const struct Descriptor* descriptor) {
  for (int i = 0; i < descriptor->image_count; ++i) relabel(descriptor->images[i].begin);
  __real___tgt_register_lib(descriptor);
}
// NOLINTEND(readability-identifier-naming)
