# lit/contract/backend.test runs this on each suite's device.
find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(contract_tests ${sources})
target_link_libraries(contract_tests PRIVATE sluice_core GTest::gtest)
if(SLUICE_HAS_HSA)
  target_sources(contract_tests PRIVATE hsa/foreign_packets_test.cpp)
  target_compile_options(contract_tests PRIVATE -idirafter${SLUICE_HSA_INCLUDE_DIR})
endif()
target_compile_options(contract_tests PRIVATE -O0 -g1)  # Optimising takes longer than running them.
sluice_compile_by_folder(contract_tests)
sluice_link_core_quickly(contract_tests)
configure_file(../.clang-tidy . COPYONLY)  # For the unit, which is in the build folder.
