# The agent has a folder of its own, so that only a program that names it finds it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(simulated_hsa SHARED ${sources})
set_target_properties(simulated_hsa PROPERTIES OUTPUT_NAME hsa-runtime64 SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(simulated_hsa SYSTEM PRIVATE ${SLUICE_HSA_INCLUDE_DIR})
target_link_libraries(simulated_hsa PRIVATE simulation nlohmann_json::nlohmann_json)
target_link_options(simulated_hsa PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
sluice_compile_by_folder(simulated_hsa)
configure_file(.clang-tidy . COPYONLY)  # For the unit, which is in the build folder.
