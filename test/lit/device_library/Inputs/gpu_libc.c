// Like the real one, it replaces the driver's function by one that goes through this variable.
volatile int client __asm__("__llvm_rpc_client");

int print(const char* format, void* arguments) __asm__("vprintf");
int print(const char* format, void* arguments) { return client = format != arguments; }
