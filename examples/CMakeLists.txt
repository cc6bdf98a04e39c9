add_library(matrix_market STATIC matrix_market.cpp)
target_include_directories(matrix_market PUBLIC .)

# The unit tests need the above. The programs need libraries that a cross build lacks.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_library(OPENBLAS_LIBRARY openblas REQUIRED)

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

foreach(source all_devices.c band_structure.c concurrent_calls.cpp eigenproblems.c least_squares.c)
  get_filename_component(name ${source} NAME_WE)
  sluice_add_offload_program(${name} DEVICES ${SLUICE_OFFLOAD_DEVICES} SOURCES ${source})
  target_link_libraries(${name} PRIVATE Sluice::Sluice m)
endforeach()

# The demo needs neither Fortran nor MPI; the tests need both.
if(SLUICE_SANITIZE)
  return()
endif()
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER OR SLUICE_BUILD_TESTS)
  enable_language(Fortran)
  add_executable(all_devices_fortran ${PROJECT_SOURCE_DIR}/include/sluice/sluice.f90 all_devices.f90)
  target_link_libraries(all_devices_fortran PRIVATE Sluice::Sluice)
  set_target_properties(all_devices_fortran PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

find_package(MPI QUIET COMPONENTS C)
if(MPI_FOUND OR SLUICE_BUILD_TESTS)
  sluice_add_offload_program(halo_exchange DEVICES ${SLUICE_OFFLOAD_DEVICES} SOURCES halo_exchange.c)
  target_link_libraries(halo_exchange PRIVATE MPI::MPI_C)
endif()
