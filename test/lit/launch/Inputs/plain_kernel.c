// A kernel as clang 17 and before made them: its first parameter is the program's own.
#ifdef __NVPTX__
__attribute__((nvptx_kernel)) void add_one(int* x) { __nvvm_atom_add_gen_i(x, 1); }
#else
void add_one(int* x) { ++*x; }
#endif
