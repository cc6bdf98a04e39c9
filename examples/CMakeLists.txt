add_library(matrix_market STATIC matrix_market.cpp)
target_include_directories(matrix_market PUBLIC .)

# The unit tests need the above. The programs need libraries that a cross build lacks.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_library(OPENBLAS_LIBRARY openblas REQUIRED)

set(demo_sources solve_systems.cpp system.cpp lu_solver.cpp)
if(NOT SLUICE_GPU_ARCH MATCHES "^sm_[3-6][0-9]$")  # Sluice's device library needs sm_70.
  set(demo_library OWN_LIBRARY)
endif()
function(add_demo name)
  sluice_add_offload_program(${name} ${demo_library} DEVICES ${ARGN} SOURCES ${demo_sources})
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

# CMake has one compiler for each language, and that is clang 19.
set(SLUICE_NEWER_GPU_ARCH "" CACHE STRING "A GPU unknown to clang 19, to build the demo for with clang 22")
if(SLUICE_NEWER_GPU_ARCH)
  file(GLOB demo_headers *.h)
  set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/solve_systems_newer_gpu)
  set(configs ${SLUICE_STAND_IN_DIR}/device)
  add_custom_command(
    OUTPUT ${program} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${demo_sources} ${demo_headers} matrix_market sluice ${configs}/22/library.bc
    COMMAND clang++-22 -std=c++20 -O2 -gline-directives-only -fopenmp -fopenmp-version=52
            --config=${configs}/runtime.cfg --config=${configs}/clang-22.cfg
            --offload-arch=${SLUICE_NEWER_GPU_ARCH} --cuda-path=${SLUICE_CUDA_DIR} -DWITH_CUSOLVER
            -isystem ${SLUICE_CUDA_DIR}/include ${demo_sources} $<TARGET_FILE:matrix_market>
            $<TARGET_FILE:CUDA::cusolver> -Wl,-rpath,${CUDAToolkit_LIBRARY_DIR} -o ${program})
  add_custom_target(demo_for_newer_gpu DEPENDS ${program})
  add_dependencies(demo_for_newer_gpu sluice_device_library)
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
