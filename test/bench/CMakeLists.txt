# These are built as any OpenMP program is, so that one binary can measure either runtime.
foreach(device IN LISTS SLUICE_OFFLOAD_DEVICES)
  sluice_add_offload_program(offload_bench_${device} DEVICES ${device} SOURCES offload_bench.cpp)
endforeach()
# One binary for both kinds of device; SLUICE_BACKEND chooses.
sluice_add_offload_program(endurance_bench DEVICES ${SLUICE_OFFLOAD_DEVICES} SOURCES endurance_bench.cpp)
target_link_libraries(endurance_bench PRIVATE Sluice::Sluice)

if(cuda IN_LIST SLUICE_OFFLOAD_DEVICES)
  set_target_properties(offload_bench_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  sluice_add_offload_program(interop_bench DEVICES cuda SOURCES interop_bench.cpp)
  target_link_libraries(interop_bench PRIVATE CUDA::cublas CUDA::cudart)

  set(cuda_limit ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda_limit)
  add_custom_command(OUTPUT ${cuda_limit} DEPENDS cuda_limit.cu
                     COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -O2 -arch=${SLUICE_GPU_ARCH}
                             -L${CUDAToolkit_LIBRARY_DIR}
                             ${CMAKE_CURRENT_SOURCE_DIR}/cuda_limit.cu -o ${cuda_limit})
  add_custom_target(cuda_limit_program DEPENDS ${cuda_limit})
endif()
