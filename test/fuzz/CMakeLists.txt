# The readers are compiled again, with libFuzzer's coverage. lit's fuzz/image.test runs this.
set(readers backend/elf_image.cpp device/kernel.cpp runtime/program.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/plugin/)
# As objects of their own in the core, they can be left out of this link.
set_source_files_properties(${readers} TARGET_DIRECTORY sluice_core
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(fuzz_image fuzz_image.cpp ${readers})
target_compile_options(fuzz_image PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz_image PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_image PRIVATE sluice_core)
