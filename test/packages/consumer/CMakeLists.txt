# A user's project, which builds the demo with Sluice on either side of OpenMP. It compiles the
# sources beside it, or else links DEMO_OBJECTS as a C project would.
cmake_minimum_required(VERSION 3.22)
project(Consumer C CXX)

if(SLUICE_URL)
  include(FetchContent)
  FetchContent_Declare(Sluice GIT_REPOSITORY ${SLUICE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Sluice)
else()
  find_package(Sluice 0.1 REQUIRED)
endif()

set(offload -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu)
if(DEMO_OBJECTS)
  set(language C)
else()
  set(language CXX)
  add_library(demo OBJECT solve_systems.cpp system.cpp lu_solver.cpp matrix_market.cpp)
  target_compile_features(demo PRIVATE cxx_std_20)
  target_compile_definitions(demo PRIVATE WITH_LAPACK)
  target_compile_options(demo PRIVATE ${offload} -fopenmp-version=52)
  target_link_libraries(demo PRIVATE Sluice::Sluice)
  set(DEMO_OBJECTS $<TARGET_OBJECTS:demo>)
endif()
find_package(OpenMP REQUIRED COMPONENTS C ${language})

function(add_demo name)
  add_executable(${name} ${DEMO_OBJECTS})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_link_options(${name} PRIVATE ${offload})
  target_link_libraries(${name} PRIVATE ${ARGN} openblas stdc++ m)
endfunction()

add_demo(sluice_first Sluice::Sluice OpenMP::OpenMP_${language})
add_demo(openmp_first OpenMP::OpenMP_${language} Sluice::Sluice)
# CMake itself puts the libraries of OpenMP's target last, but not those that are named.
add_demo(as_needed ${OpenMP_C_LIBRARIES} Sluice::Sluice)
target_link_options(as_needed PRIVATE LINKER:--as-needed)

add_executable(no_images no_images.c)
target_link_options(no_images PRIVATE LINKER:--as-needed)
target_link_libraries(no_images PRIVATE ${OpenMP_C_LIBRARIES} OpenMP::OpenMP_C Sluice::Sluice)

# Sluice's own settings would reject this file.
file(CONFIGURE OUTPUT own_flags.cpp CONTENT "
  #if defined(NDEBUG) || __cplusplus >= 202002L
  #error
  #endif
  int main() { int unused; }
")
add_executable(own_flags ${PROJECT_BINARY_DIR}/own_flags.cpp)
target_link_libraries(own_flags PRIVATE Sluice::Sluice)
