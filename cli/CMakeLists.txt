add_executable(sluice_cli main.cpp info.cpp run.cpp)
set_target_properties(sluice_cli PROPERTIES OUTPUT_NAME sluice
                      INTERPROCEDURAL_OPTIMIZATION ${SLUICE_HAS_LTO})
target_include_directories(sluice_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(sluice_cli PRIVATE SLUICE_STAND_IN_FROM_BIN="../lib/sluice")
target_link_libraries(sluice_cli PRIVATE sluice_core)
add_dependencies(sluice_cli sluice)
