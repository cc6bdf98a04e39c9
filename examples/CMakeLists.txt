find_library(OPENBLAS_LIBRARY openblas REQUIRED)

add_library(matrix_market STATIC matrix_market.cpp)
target_include_directories(matrix_market PUBLIC .)

function(add_demo name)
  sluice_add_offload_program(${name} DEVICES ${ARGN}
                             SOURCES solve_systems.cpp system.cpp lu_solver.cpp)
  target_link_libraries(${name} PRIVATE Sluice::Sluice matrix_market)
  if(host IN_LIST ARGN)
    target_compile_definitions(${name} PRIVATE WITH_LAPACK)
    target_link_libraries(${name} PRIVATE ${OPENBLAS_LIBRARY})
  endif()
  if(cuda IN_LIST ARGN)
    target_compile_definitions(${name} PRIVATE WITH_CUSOLVER)
    target_link_libraries(${name} PRIVATE CUDA::cusolver)
  endif()
endfunction()

add_demo(solve_systems ${SLUICE_OFFLOAD_DEVICES})
if(cuda IN_LIST SLUICE_OFFLOAD_DEVICES)
  # For tools/bundle, whose machine need not have OpenBLAS.
  add_demo(solve_systems_gpu cuda)
  set_target_properties(solve_systems_gpu PROPERTIES EXCLUDE_FROM_ALL ON
                        EXPORT_COMPILE_COMMANDS OFF)
endif()

foreach(source concurrent_calls.cpp eigenproblems.c least_squares.c)
  get_filename_component(name ${source} NAME_WE)
  sluice_add_offload_program(${name} DEVICES ${SLUICE_OFFLOAD_DEVICES} SOURCES ${source})
  target_link_libraries(${name} PRIVATE Sluice::Sluice m)
endforeach()
