# The library is LLVM bitcode for any GPU from sm_70 on. Later compilers read clang 19's bitcode.
find_program(SLUICE_DEVICE_COMPILER NAMES clang++-19 DOC "Clang 19, to build the device library")
set(tools NOTFOUND)
if(SLUICE_DEVICE_COMPILER)
  get_filename_component(tools ${SLUICE_DEVICE_COMPILER} REALPATH)
  get_filename_component(tools ${tools} DIRECTORY)
endif()
if(NOT EXISTS ${tools}/opt OR NOT EXISTS ${tools}/clang-offload-packager)
  message(STATUS "Sluice: no clang 19 with opt and clang-offload-packager; building no device library")
  return()
endif()

# Compiled as one unit, so names in unnamed namespaces must differ between the files.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS *.h ../plugin/device/environments.h)
list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT unit.cpp CONTENT "${includes}")

file(STRINGS compile_flags.txt flags)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS compile_flags.txt)
set(compile ${SLUICE_DEVICE_COMPILER} ${flags} ${SLUICE_WARNINGS} -O2 -c -emit-llvm unit.cpp)
set(inputs ${sources} ${headers} compile_flags.txt)
# Clang 20 takes the files for 19, and clang 23 those for 22.
set(for_19 ${SLUICE_STAND_IN_DIR}/device/19)
set(for_21 ${SLUICE_STAND_IN_DIR}/device/21)
set(for_22 ${SLUICE_STAND_IN_DIR}/device/22)
set(for_flang ${SLUICE_STAND_IN_DIR}/device/flang)
file(MAKE_DIRECTORY ${for_19} ${for_21} ${for_22} ${for_flang})
# The optimiser puts shared variables in place of pointer arguments. If a function is marked as
# writing only through its arguments, the optimiser then takes a call of it for dead.
set(as_19 ${tools}/opt --passes=forceattrs --force-remove-attribute=memory)
# Each LLVM warns of any other layout than its own, although these differ only in unused types.
set(as_21 ${as_19} --data-layout=e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64)
set(as_22 ${as_19} --data-layout=e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64)

# Without link-time optimisation, clang puts what each file needs of this into that file.
add_custom_command(OUTPUT ${for_19}/library.bc ${for_21}/library.bc ${for_22}/library.bc
                   DEPENDS ${inputs}
                   COMMAND ${compile} -DSLUICE_COPY_FOR_EACH_FILE -o ${for_19}/library.bc
                   COMMAND ${as_19} ${for_19}/library.bc -o ${for_19}/library.bc
                   COMMAND ${as_21} ${for_19}/library.bc -o ${for_21}/library.bc
                   COMMAND ${as_22} ${for_19}/library.bc -o ${for_22}/library.bc)
# The compilers' links ask for these names. Clang 19 expects its bitcode inside an object file.
add_custom_command(
  OUTPUT ${for_19}/libomptarget.devicertl.a ${for_21}/libompdevice.a ${for_22}/libompdevice.a
  DEPENDS ${inputs} BYPRODUCTS 19.bc 19.image 19.o 21.bc 22.bc
  COMMAND ${compile} -o 19.bc
  COMMAND ${as_19} 19.bc -o 19.bc
  COMMAND ${tools}/clang-offload-packager -o 19.image
          --image=file=19.bc,triple=nvptx64-nvidia-cuda,arch=generic,kind=openmp
  COMMAND ${SLUICE_DEVICE_COMPILER} -c -x c /dev/null -o 19.o -Xclang -fembed-offload-object=19.image
  COMMAND ${CMAKE_AR} rcs ${for_19}/libomptarget.devicertl.a 19.o
  COMMAND ${as_21} 19.bc -o 21.bc
  COMMAND ${CMAKE_AR} rcS ${for_21}/libompdevice.a 21.bc
  COMMAND ${as_22} 19.bc -o 22.bc
  COMMAND ${CMAKE_AR} rcS ${for_22}/libompdevice.a 22.bc)
add_custom_command(OUTPUT ${for_flang}/libompdevice.a DEPENDS ${inputs} BYPRODUCTS flang.bc
                   COMMAND ${compile} -DSLUICE_FOR_FLANG -o flang.bc
                   COMMAND ${as_22} flang.bc -o flang.bc
                   COMMAND ${CMAKE_AR} rcS ${for_flang}/libompdevice.a flang.bc)
add_custom_target(sluice_device_library ALL
                  DEPENDS ${for_19}/library.bc ${for_22}/libompdevice.a ${for_flang}/libompdevice.a)

# Configuration files of the compilers, which `sluice flags` and `sluice_offload` name. Unlike
# options on a command line, theirs may go unused, so the same ones serve a compile and a link.
execute_process(COMMAND ${SLUICE_DEVICE_COMPILER} -print-resource-dir
                OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
# The folder itself also has clang 19's own headers, which would break those of later releases.
foreach(header omp.h ompx.h omp-tools.h ompt.h)
  file(CONFIGURE OUTPUT ${SLUICE_STAND_IN_DIR}/device/libomp/${header}
       CONTENT "#include \"${resources}/include/${header}\"\n")
endforeach()
get_filename_component(libomp_folder ${resources}/../.. ABSOLUTE)
# In a conda environment libomp lies beside Sluice, and clang before 20 gives programs no path to it.
if(EXISTS ${CMAKE_INSTALL_PREFIX}/conda-meta)
  set(find_libomp_of_conda "-Xlinker -rpath -Xlinker <CFGDIR>/../..")
endif()
foreach(name runtime clang-18 clang-19 clang-20 clang-21 clang-22 clang-23 flang-22)
  configure_file(flags/${name}.cfg ${SLUICE_STAND_IN_DIR}/device/${name}.cfg @ONLY)
endforeach()
