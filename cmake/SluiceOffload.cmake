# Sets RESULT to the host device's name in -fopenmp-targets.
function(sluice_host_triple result)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(${result} aarch64-unknown-linux-gnu PARENT_SCOPE)
  else()
    set(${result} x86_64-pc-linux-gnu PARENT_SCOPE)
  endif()
endfunction()

# sluice_offload(TARGET ARCH)
#
# Compiles and links the target's OpenMP regions for ARCH with Sluice's device library, and links
# Sluice. ARCH is as for `sluice flags`: a GPU such as sm_90, native, or host.
function(sluice_offload target arch)
  sluice_host_triple(host)
  if(arch STREQUAL "host")
    set(device -fopenmp-targets=${host})
  elseif(arch MATCHES "^(native|sm_([7-9]|[1-9][0-9])[0-9][af]?)$")
    set(device --offload-arch=${arch})
  else()
    message(FATAL_ERROR "sluice_offload: '${arch}' is not host, native, or a GPU from sm_70 on")
  endif()

  get_property(folder GLOBAL PROPERTY SLUICE_DEVICE_FOLDER)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
  set(names_Clang clang)
  set(names_LLVMFlang flang)
  set(is_served FALSE)
  foreach(language IN LISTS languages)
    string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
    set(file "${folder}/${names_${CMAKE_${language}_COMPILER_ID}}-${major}.cfg")
    # Clang 18 cannot read the library, so its file is only for the host device.
    if(EXISTS "${file}" AND (arch STREQUAL "host" OR NOT major EQUAL 18))
      set(is_served TRUE)
      foreach(option "--config=${file}" -fopenmp ${device})
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${option}>")
        # Public, since the GPU code of a static library is linked with the program.
        target_link_options(${target} PUBLIC "$<$<LINK_LANGUAGE:${language}>:${option}>")
      endforeach()
    endif()
  endforeach()
  if(NOT is_served)
    message(FATAL_ERROR "sluice_offload: ${folder} has no device library for this project's "
                        "compilers; it takes clang 19 to 23, or flang 22")
  endif()

  # Set directly, so that the project can use either signature of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Sluice::Sluice)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Sluice::Sluice)
  if(TARGET sluice_device_library)
    add_dependencies(${target} sluice_device_library)
  endif()
endfunction()
