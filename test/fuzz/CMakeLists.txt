# The readers are compiled again, with libFuzzer's coverage. lit's fuzz/image.test runs this.
set(plugin ${PROJECT_SOURCE_DIR}/plugin)
add_executable(fuzz_image fuzz_image.cpp ${plugin}/backend/elf_image.cpp ${plugin}/device/kernel.cpp
               ${plugin}/device/program.cpp)
target_compile_options(fuzz_image PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz_image PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_image PRIVATE sluice_core)
