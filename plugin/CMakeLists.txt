set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-plt)

# Everything below the entry points, which the command links too.
file(GLOB core_sources CONFIGURE_DEPENDS
     support/*.cpp backend/*.cpp backend/host/*.cpp resources/*.cpp trace/*.cpp replay/*.cpp
     device/*.cpp check/*.cpp transfer/*.cpp mapping/*.cpp tasks/*.cpp linalg/*.cpp
     linalg/host/*.cpp interop/*.cpp runtime/*.cpp)
file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda/*.cpp linalg/cuda/*.cpp)
list(FILTER cuda_sources EXCLUDE REGEX "absent.cpp$")

add_library(sluice_core STATIC ${core_sources})
if(CUDAToolkit_FOUND)
  find_file(blas_header cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
  find_file(solver_header cusolverDn.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
  if(NOT blas_header OR NOT solver_header)
    message(WARNING "Sluice: the CUDA toolkit lacks cublas_v2.h or cusolverDn.h, so GPUs get no "
                    "call queues or library handles; install libcublas-dev and libcusolver-dev")
    list(FILTER cuda_sources EXCLUDE REGEX "(linalg/cuda/[^/]*|library_handles.cpp)$")
    list(APPEND cuda_sources backend/cuda/library_handles_absent.cpp linalg/cuda/absent.cpp)
  endif()
  include(${PROJECT_SOURCE_DIR}/cmake/OwnKernels.cmake)
  sluice_add_own_kernels(sluice_core backend backend/store_words.h)
  file(GLOB small_kernels CONFIGURE_DEPENDS linalg/cuda/kernels/*.h)
  sluice_add_own_kernels(sluice_core linalg linalg/cuda/kernel_arguments.h ${small_kernels})
  target_sources(sluice_core PRIVATE ${cuda_sources})
  target_include_directories(sluice_core SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  find_path(SLUICE_CUPTI_INCLUDE_DIR cupti_activity.h NO_DEFAULT_PATH
            PATHS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
  if(SLUICE_CUPTI_INCLUDE_DIR)
    target_include_directories(sluice_core SYSTEM PRIVATE ${SLUICE_CUPTI_INCLUDE_DIR})
  else()
    message(STATUS "Sluice: the CUDA toolkit lacks CUPTI's headers, so traces time kernels with events")
  endif()
else()
  target_sources(sluice_core PRIVATE backend/cuda/absent.cpp linalg/cuda/absent.cpp
                                     backend/cuda/backlog.cpp)  # The unit tests need no toolkit.
endif()
if(SLUICE_HAS_HSA)
  file(GLOB hsa_sources CONFIGURE_DEPENDS backend/hsa/*.cpp)
  list(FILTER hsa_sources EXCLUDE REGEX "absent.cpp$")
  target_sources(sluice_core PRIVATE ${hsa_sources})
  # HSA's headers are searched last, since their folder may be /usr/include while the compiler has
  # a sysroot of its own, as conda's has.
  target_compile_options(sluice_core PRIVATE -idirafter${SLUICE_HSA_INCLUDE_DIR})
  target_link_libraries(sluice_core PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
else()
  target_sources(sluice_core PRIVATE backend/hsa/absent.cpp)
endif()
target_include_directories(sluice_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sluice_core PUBLIC SLUICE_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(sluice_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# The entry points, which the unit tests link too. Only a shared library can have symbol versions.
file(GLOB entry_sources CONFIGURE_DEPENDS libomp/*.cpp clang/*.cpp api/*.cpp)
list(FILTER entry_sources EXCLUDE REGEX "second_versions.cpp$")
add_library(sluice_entries OBJECT ${entry_sources})
target_link_libraries(sluice_entries PUBLIC sluice_core)

add_library(sluice SHARED api/second_versions.cpp)
# Link-time optimisation loses symbol versions that are given in assembly.
set_source_files_properties(api/second_versions.cpp PROPERTIES COMPILE_OPTIONS -fno-lto)
add_library(Sluice::Sluice ALIAS sluice)
target_link_libraries(sluice PRIVATE sluice_entries)
# Never unloaded, since its threads are never joined.
target_link_options(sluice PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map
                    LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(sluice PROPERTIES EXPORT_NAME Sluice
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_include_directories(sluice INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:include>)
# Clang always links -lomptarget; this makes that name lead to Sluice.
target_link_directories(sluice INTERFACE
                        $<BUILD_INTERFACE:${SLUICE_STAND_IN_DIR}> $<INSTALL_INTERFACE:lib/sluice>)
# The fast path needs Sluice ahead of libomp. Options precede all libraries on a link line, and so
# also the objects that would make --as-needed keep it.
target_link_options(sluice INTERFACE
                    LINKER:--push-state,--no-as-needed,$<TARGET_FILE:Sluice::Sluice>,--pop-state)

set_target_properties(sluice_core sluice_entries sluice
                      PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${SLUICE_HAS_LTO})
sluice_compile_by_folder(sluice_core)
sluice_compile_by_folder(sluice_entries)

file(MAKE_DIRECTORY ${SLUICE_STAND_IN_DIR})
# Each LLVM release has a name of its own. Those of 15 to 17 are there so that their programs are
# refused by name, and do not use LLVM's runtime unnoticed.
set(names 15 16 17 18 18.1 19.1 20.1 21.1 22.1 23.1)
list(TRANSFORM names PREPEND libomptarget.so.)
foreach(name libsluice.so libomptarget.so ${names})
  file(CREATE_LINK ../libsluice.so ${SLUICE_STAND_IN_DIR}/${name} SYMBOLIC)
endforeach()
