// Has what Sluice looks for in an image: a kernel's traits, variables, and references to symbols.
const struct {
  char state_machine, may_nest, mode;
  int limits[6];
} k_kernel_environment = {0, 0, 2, {1, 128, 0, 0, 8, 1024}};

int zeroed, initialised = 3;
extern int __llvm_rpc_clients;
int* pointer = &initialised;

int k(void) { return zeroed + __llvm_rpc_clients; }
