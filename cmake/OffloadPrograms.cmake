# How the demo, the benchmarks and the lit tests are compiled for offload.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\.")
  message(FATAL_ERROR "The demo and the tests need clang 19 as the compiler; tools/setup sets that up")
endif()

set(SLUICE_GPU_ARCH sm_90 CACHE STRING "The GPU to compile offload programs for; empty for none")
set(SLUICE_LLVM19_DIR /usr/lib/llvm-19 CACHE PATH "Where libomp, lit and FileCheck are")

set(SLUICE_OFFLOAD_DEVICES host)
if(CUDAToolkit_FOUND)
  get_filename_component(SLUICE_CUDA_DIR ${CUDAToolkit_BIN_DIR} DIRECTORY)
  if(SLUICE_GPU_ARCH)
    list(APPEND SLUICE_OFFLOAD_DEVICES cuda)
  endif()
endif()

function(sluice_add_offload_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEVICES;SOURCES")
  set(flags -fopenmp -fopenmp-version=52)
  set(triples)
  if(host IN_LIST arg_DEVICES)
    list(APPEND triples x86_64-pc-linux-gnu)
  endif()
  if(cuda IN_LIST arg_DEVICES)
    list(APPEND triples nvptx64-nvidia-cuda)
    list(APPEND flags "SHELL:-Xopenmp-target=nvptx64-nvidia-cuda -march=${SLUICE_GPU_ARCH}"
         --cuda-path=${SLUICE_CUDA_DIR} --libomptarget-nvptx-bc-path=${SLUICE_LLVM19_DIR}/lib
         -Wno-unknown-cuda-version -Wno-unused-command-line-argument)
  endif()
  list(JOIN triples "," triples)
  add_executable(${name} ${arg_SOURCES})
  # Line tables only: with full debug information, clang does not optimise GPU code.
  target_compile_options(${name} PRIVATE ${flags} -fopenmp-targets=${triples} -gline-tables-only)
  target_link_options(${name} PRIVATE ${flags} -fopenmp-targets=${triples})
endfunction()
