find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE sluice_core matrix_market GTest::gtest_main)
set_target_properties(unit_tests PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${SLUICE_HAS_LTO})

include(GoogleTest)
gtest_discover_tests(unit_tests PROPERTIES TIMEOUT 60)
