find_package(CLI11 2.1 REQUIRED)

add_subdirectory(report)

add_executable(sluice_cli main.cpp check.cpp embedded_images.cpp flags.cpp info.cpp program_file.cpp
               run.cpp)
set_target_properties(sluice_cli PROPERTIES OUTPUT_NAME sluice)
sluice_compile_by_folder(sluice_cli)
sluice_link_core_quickly(sluice_cli)
# CLI11 and std::regex take long to optimise, and run once.
set_source_files_properties(main.cpp flags.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g1")
target_include_directories(sluice_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(sluice_cli PRIVATE SLUICE_STAND_IN_FROM_BIN="../lib/sluice")
target_link_libraries(sluice_cli PRIVATE sluice_core sluice_report CLI11::CLI11)
add_dependencies(sluice_cli sluice)
if(TARGET sluice_device_library)
  add_dependencies(sluice_cli sluice_device_library)  # `sluice flags` names it.
endif()
