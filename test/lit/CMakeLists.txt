# One lit suite for each compiler and device.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(CLANG_22 clang-22 REQUIRED)

set(SLUICE_CLANG22_DIR ${PROJECT_BINARY_DIR}/toolchain/clang-22 CACHE PATH
    "Has include/omp.h of clang 22; tools/setup makes it")
set(SLUICE_CUDA12_DIR "" CACHE PATH "A CUDA 12 toolkit, to test the images of its ptxas as well")

# The compiler flags for a device are in `flags_<device>_<clang>`. Further ones may follow.
function(offload_flags result clang device)
  set(flags ${flags_${device}_${clang}} ${ARGN} -L${SLUICE_LLVM19_DIR}/lib)
  # Otherwise ld reads all of libLLVM for libomptarget's sake, which is most of a test's build.
  list(APPEND flags -Wl,--allow-shlib-undefined -Wno-unused-command-line-argument)
  if(SLUICE_SANITIZE)
    # UBSan objects to the code that clang makes for array sections, so it checks Sluice alone.
    list(APPEND flags -O1 ${SLUICE_SANITIZER_FLAGS} -fno-sanitize=undefined
         ${SLUICE_SANITIZER_LINK_FLAGS})
  endif()
  if(clang EQUAL 22)
    # Debian's clang 22 shares libomp with 19, but has its own libomptarget.
    list(PREPEND flags -isystem ${SLUICE_CLANG22_DIR}/include -L/usr/lib/llvm-22/lib)
  endif()
  list(JOIN flags " " flags)
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(add_suite name clang other_clang device)
  offload_flags(flags ${clang} ${device} ${ARGN})
  offload_flags(other_flags ${other_clang} ${device} ${ARGN})
  offload_flags(plain_flags ${clang} none ${ARGN})
  configure_file(lit.site.cfg.py.in ${name}/lit.site.cfg.py @ONLY)
  set(suites ${suites} ${CMAKE_CURRENT_BINARY_DIR}/${name} PARENT_SCOPE)
endfunction()

if(cuda IN_LIST SLUICE_OFFLOAD_DEVICES)
  set(gpu_flags --offload-arch=${SLUICE_GPU_ARCH} -Wno-unknown-cuda-version)
  set(flags_cuda_19 ${gpu_flags} --libomptarget-nvptx-bc-path=${SLUICE_LLVM19_DIR}/lib)

  # Debian's clang 22 has no GPU device library. That of 19 serves, given one more entry point.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/device-library-22)
  set(library_19 ${SLUICE_LLVM19_DIR}/lib/libomptarget-nvptx-${SLUICE_GPU_ARCH}.bc)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${folder}/libompdevice.a DEPENDS parallel_60.ll ${library_19}
    COMMAND llvm-link-22 --suppress-warnings ${library_19}
            ${CMAKE_CURRENT_SOURCE_DIR}/parallel_60.ll -o libomptarget-nvptx.bc
    COMMAND llvm-ar-22 rcs libompdevice.a libomptarget-nvptx.bc
    WORKING_DIRECTORY ${folder})
  add_custom_target(device_library_22 ALL DEPENDS ${folder}/libompdevice.a)
  set(flags_cuda_22 ${gpu_flags} -Wno-linker-warnings
      --libomptarget-nvptx-bc-path=${folder}/libomptarget-nvptx.bc -Xoffload-linker -L${folder})

  add_suite(clang19-cuda 19 22 cuda --cuda-path=${SLUICE_CUDA_DIR})
  add_suite(clang22-cuda 22 19 cuda --cuda-path=${SLUICE_CUDA_DIR})
  if(SLUICE_CUDA12_DIR)
    add_suite(clang19-ptxas12-cuda 19 22 cuda --cuda-path=${SLUICE_CUDA12_DIR})
  endif()
endif()
set(flags_host_19 -fopenmp-targets=x86_64-pc-linux-gnu)
set(flags_host_22 ${flags_host_19})
add_suite(clang19-host 19 22 host)
add_suite(clang22-host 22 19 host)

if(TARGET simulated_cuda)
  # The archive precedes the code that needs it, so -u asks for it.
  set(flags_simulated_19 ${flags_host_19})
  set(flags_simulated_22 ${flags_host_19})
  add_suite(clang19-simulated 19 22 simulated -Wl,--wrap=__tgt_register_lib
            -Wl,-u,__wrap___tgt_register_lib,${PROJECT_BINARY_DIR}/test/simulated_cuda/librelabel.a)
endif()

set(lit ${Python3_EXECUTABLE} ${SLUICE_LLVM19_DIR}/build/utils/lit/lit.py -sv --no-progress-bar)
add_test(NAME lit COMMAND ${lit} ${suites})
set_tests_properties(lit PROPERTIES FIXTURES_SETUP lit_programs)
foreach(queues 1 2)
  add_test(NAME lit_max_queues_${queues}
           COMMAND ${lit} --param steps=run --param max_queues=${queues} ${suites})
  set_tests_properties(lit_max_queues_${queues} PROPERTIES FIXTURES_REQUIRED lit_programs)
endforeach()
