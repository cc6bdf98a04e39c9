# One lit suite for each compiler and device.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(CLANG_22 clang-22 REQUIRED)

set(SLUICE_CLANG22_DIR ${PROJECT_BINARY_DIR}/toolchain/clang-22 CACHE PATH
    "Has include/omp.h of clang 22; tools/setup makes it")
set(SLUICE_CUDA12_DIR "" CACHE PATH "A CUDA 12 toolkit, to test the images of its ptxas as well")

set(toolchain ${PROJECT_BINARY_DIR}/toolchain)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
set(only_device_library False)
set(libomp "")  # The release of conda's to use in place of Debian's.

# The compiler flags for a device are in `flags_<device>_<clang>`. Further ones may follow.
function(offload_flags result clang device)
  set(flags ${flags_${device}_${clang}} ${ARGN} -L${SLUICE_LLVM19_DIR}/lib)
  # Otherwise ld reads all of libLLVM for libomptarget's sake, which is most of a test's build.
  list(APPEND flags -Wl,--allow-shlib-undefined -Wno-unused-command-line-argument)
  if(CMAKE_CROSSCOMPILING)
    list(PREPEND flags --target=${SLUICE_HOST_TRIPLE} -nogpulib -L${SLUICE_STAND_IN_DIR})
  endif()
  if(SLUICE_SANITIZE)
    # UBSan objects to the code that clang makes for array sections, so it checks Sluice alone.
    list(APPEND flags -O1 ${SLUICE_SANITIZER_FLAGS} -fno-sanitize=undefined
         ${SLUICE_SANITIZER_LINK_FLAGS})
    if(device STREQUAL hsa)
      # Only the twin runs. Below -O2, clang 19 crashes on generic kernels for amdgcn.
      list(APPEND flags -O2 -Xopenmp-target=amdgcn-amd-amdhsa -fno-sanitize=all)
    endif()
  endif()
  if(clang GREATER_EQUAL 21)
    # Debian's clang 22 shares libomp with 19, but has its own libomptarget.
    list(PREPEND flags -L/usr/lib/llvm-22/lib)
  endif()
  if(clang EQUAL 22)
    list(PREPEND flags -isystem ${SLUICE_CLANG22_DIR}/include)
  elseif(NOT clang EQUAL 19)
    # Without its configuration file, conda's clang uses the system's C library and linker.
    list(PREPEND flags --no-default-config --gcc-toolchain=/usr --sysroot=/
         -idirafter ${toolchain}/llvm-${clang}/include)
  endif()
  if(clang EQUAL 20 AND device STREQUAL host)
    list(APPEND flags -Wl,--device-compiler=-fno-lto)  # Conda's lacks the linker's plugin for that.
  elseif(clang EQUAL 23)
    # Conda has no linker wrapper for it, and its code needs more than LLVM 22's libomptarget has.
    list(PREPEND flags -B/usr/lib/llvm-22/bin -L${SLUICE_STAND_IN_DIR})
  endif()
  list(PREPEND flags ${libomp_flags})
  list(JOIN flags " " flags)
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(add_suite name clang other_clang device)
  set(libomp_file "")
  set(libomp_flags "")
  if(libomp)
    set(folder ${toolchain}/llvm-${libomp}/lib)
    set(libomp_file ${folder}/libomp.so)
    set(libomp_flags "-L${folder} -Wl,--enable-new-dtags,-rpath,${folder}")
  elseif(CMAKE_CROSSCOMPILING)
    set(libomp_file ${toolchain}/lib/libomp.so.5)
    set(libomp_flags "-L${toolchain}/lib -Wl,--enable-new-dtags,-rpath,${toolchain}/lib:${SLUICE_STAND_IN_DIR}")
  endif()
  offload_flags(flags ${clang} ${device} ${ARGN})
  offload_flags(other_flags ${other_clang} ${device} ${ARGN})
  offload_flags(plain_flags ${clang} none ${ARGN})
  configure_file(lit.site.cfg.py.in ${name}/lit.site.cfg.py @ONLY)
  set(suites ${suites} ${CMAKE_CURRENT_BINARY_DIR}/${name} PARENT_SCOPE)
endfunction()

if(cuda IN_LIST SLUICE_OFFLOAD_DEVICES)
  set(gpu_flags --offload-arch=${SLUICE_GPU_ARCH} -Wno-unknown-cuda-version)
  set(with_llvms ${gpu_flags} --libomptarget-nvptx-bc-path=${SLUICE_LLVM19_DIR}/lib)
  set(with_sluices ${gpu_flags} --config=${SLUICE_STAND_IN_DIR}/device/clang-19.cfg)
  # Debian's clang 22 has no other device library.
  set(flags_cuda_22 ${gpu_flags} --config=${SLUICE_STAND_IN_DIR}/device/clang-22.cfg)
  set(toolkit --cuda-path=${SLUICE_CUDA_DIR})

  set(flags_cuda_19 ${with_sluices})
  add_suite(clang19-sluice-cuda 19 22 cuda ${toolkit})
  # These have only the tests of the device library. The line tables keep the PTX in the image, so
  # the simulated driver can run it.
  if(NOT SLUICE_SANITIZE)
    set(only_device_library True)
    foreach(clang 19 22)
      foreach(variant O0 O3 lto)
        string(REPLACE lto "O2;-foffload-lto" options ${variant})
        add_suite(clang${clang}-${variant}-cuda ${clang} ${clang} cuda ${toolkit} -${options}
                  -gline-tables-only)
      endforeach()
    endforeach()
    set(only_device_library False)
  endif()

  set(flags_cuda_19 ${with_llvms})
  add_suite(clang19-cuda 19 22 cuda ${toolkit})
  add_suite(clang22-cuda 22 19 cuda ${toolkit})
  if(SLUICE_CUDA12_DIR)
    add_suite(clang19-ptxas12-cuda 19 22 cuda --cuda-path=${SLUICE_CUDA12_DIR})
  endif()
endif()
set(flags_host_19 -fopenmp-targets=${SLUICE_HOST_TRIPLE})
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

# The programs have an x86_64 image too, which the software agent runs in place of the amdgcn one.
# This suite is a test of its own, so that tools/check-hsa can run it.
set(SLUICE_AMD_ARCH gfx90a CACHE STRING "The AMD GPU to compile the tests for")
function(add_hsa_suite)
  foreach(clang 19 22)
    set(flags_hsa_${clang} -fopenmp-targets=amdgcn-amd-amdhsa,${SLUICE_HOST_TRIPLE}
        -Xopenmp-target=amdgcn-amd-amdhsa -march=${SLUICE_AMD_ARCH} -nogpulib -Wno-option-ignored
        -lomptarget.devicertl)
  endforeach()
  add_suite(clang19-hsa 19 22 hsa)
endfunction()
if(TARGET simulated_hsa)
  add_hsa_suite()
endif()

# tools/check-compilers installs the compilers of these suites, and runs them.
function(add_suites_of_other_compilers)
  foreach(libomp 18 20 21 22 23)
    set(flags_host_${libomp} ${flags_host_19})
    add_suite(clang${libomp}-libomp${libomp}-host ${libomp} 19 host)
  endforeach()
  if(NOT cuda IN_LIST SLUICE_OFFLOAD_DEVICES)
    return()
  endif()
  set(libomp "")
  foreach(clang 20 21 23)
    set(flags_cuda_${clang} ${gpu_flags} --config=${SLUICE_STAND_IN_DIR}/device/clang-${clang}.cfg)
    set(only_device_library False)
    add_suite(clang${clang}-cuda ${clang} 19 cuda ${toolkit})
    set(only_device_library True)
    foreach(level O0 O3)
      add_suite(clang${clang}-${level}-cuda ${clang} ${clang} cuda ${toolkit} -${level}
                -gline-tables-only)
    endforeach()
  endforeach()
endfunction()
if(NOT SLUICE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_suites_of_other_compilers()
endif()

set(lit ${Python3_EXECUTABLE} ${SLUICE_LLVM19_DIR}/build/utils/lit/lit.py -sv --no-progress-bar)
add_test(NAME lit COMMAND ${lit} ${suites})
set_tests_properties(lit PROPERTIES FIXTURES_SETUP lit_programs)
foreach(queues 1 2)
  add_test(NAME lit_max_queues_${queues}
           COMMAND ${lit} --param steps=run --param max_queues=${queues} ${suites})
  set_tests_properties(lit_max_queues_${queues} PROPERTIES FIXTURES_REQUIRED lit_programs)
endforeach()
if(TARGET simulated_hsa)
  set(suite ${CMAKE_CURRENT_BINARY_DIR}/clang19-hsa)
  add_test(NAME hsa_contract COMMAND ${lit} ${suite}/contract)
  add_test(NAME hsa_random_programs COMMAND ${lit} ${suite}/random)
  add_test(NAME hsa_lit COMMAND ${lit} --filter-out " :: (contract|random)/" ${suite})
endif()
