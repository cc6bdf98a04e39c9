# These are built as any OpenMP program is, so that one binary can measure either runtime.
foreach(device IN LISTS SLUICE_OFFLOAD_DEVICES)
  foreach(name offload_bench startup_bench)
    sluice_add_offload_program(${name}_${device} DEVICES ${device} SOURCES ${name}.cpp)
    list(APPEND programs ${name}_${device})
  endforeach()
endforeach()
# One binary for both kinds of device; SLUICE_BACKEND chooses.
sluice_add_offload_program(endurance_bench DEVICES ${SLUICE_OFFLOAD_DEVICES} SOURCES endurance_bench.cpp)
target_link_libraries(endurance_bench PRIVATE Sluice::Sluice)

# It has no region, and so takes the best device that there is.
add_executable(linalg_bench linalg_bench.cpp)
target_link_libraries(linalg_bench PRIVATE Sluice::Sluice Threads::Threads)
list(APPEND programs linalg_bench)

if(cuda IN_LIST SLUICE_OFFLOAD_DEVICES)
  set_target_properties(offload_bench_cuda startup_bench_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  foreach(name cholesky_bench interop_bench large_bench models_bench sweep_bench)
    sluice_add_offload_program(${name} DEVICES cuda SOURCES ${name}.cpp)
    list(APPEND programs ${name})
  endforeach()
  foreach(name large models)
    sluice_add_offload_program(${name}_own_bench OWN_LIBRARY DEVICES cuda SOURCES ${name}_bench.cpp)
    set_target_properties(${name}_own_bench PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    list(APPEND programs ${name}_own_bench)
  endforeach()
  target_link_libraries(cholesky_bench PRIVATE CUDA::cublas CUDA::cusolver CUDA::cudart)
  target_link_libraries(interop_bench PRIVATE CUDA::cublas CUDA::cudart)

  file(GLOB headers *.h)
  foreach(name cholesky_limit solver_limit vendor_blocking)
    set(${name}_libraries -lcublas -lcusolver)
  endforeach()
  foreach(name cholesky_limit cuda_limit large_limit models_limit solver_limit vendor_blocking)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
    add_custom_command(OUTPUT ${program} DEPENDS ${name}.cu ${headers}
                       COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -O2 -arch=${SLUICE_GPU_ARCH} --extended-lambda
                               -L${CUDAToolkit_LIBRARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu
                               ${${name}_libraries} -o ${program})
    list(APPEND by_hand ${program})
  endforeach()
endif()

add_custom_target(benchmarks DEPENDS ${by_hand})
add_dependencies(benchmarks sluice_cli ${programs})
