# The driver has a folder of its own, so that only a program that names it finds it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ptx/*.cpp)
add_library(simulated_cuda SHARED ${sources})
set_target_properties(simulated_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(simulated_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
if(SLUICE_CUPTI_INCLUDE_DIR)
  target_include_directories(simulated_cuda SYSTEM PRIVATE ${SLUICE_CUPTI_INCLUDE_DIR})
endif()
# It is the profiling library too, and so hides the real one.
file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/libcupti.so.13 SYMBOLIC)
# And it is cuBLAS and cuSOLVER, if the toolkit has their headers.
find_file(blas_header cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
find_file(solver_header cusolverDn.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(blas_header AND solver_header)
  file(GLOB library_sources CONFIGURE_DEPENDS libraries/*.cpp)
  target_sources(simulated_cuda PRIVATE ${library_sources})
  foreach(name libcublas.so.13 libcusolver.so.12)
    file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  endforeach()
endif()
target_link_libraries(simulated_cuda PRIVATE simulation)
target_link_options(simulated_cuda PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
sluice_compile_by_folder(simulated_cuda)
configure_file(.clang-tidy . COPYONLY)  # For the unit, which is in the build folder.

add_library(relabel STATIC relabel.c)
set_target_properties(relabel PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_dependencies(simulated_cuda relabel)
