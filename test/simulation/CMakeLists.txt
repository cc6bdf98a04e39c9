add_library(simulation STATIC kernel.cpp lock.cpp twin.cpp)
set_target_properties(simulation PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(simulation PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
sluice_compile_by_folder(simulation)
configure_file(../.clang-tidy . COPYONLY)  # For the unit, which is in the build folder.
