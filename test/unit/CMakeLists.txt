find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE sluice_entries sluice_report matrix_market
                      GTest::gtest_main)
target_compile_options(unit_tests PRIVATE -O0 -g1)  # Optimising takes longer than running them.
sluice_compile_by_folder(unit_tests)
sluice_link_core_quickly(unit_tests)
configure_file(../.clang-tidy . COPYONLY)  # For the unit, which is in the build folder.

include(GoogleTest)
gtest_discover_tests(unit_tests PROPERTIES TIMEOUT 60)
