cmake_minimum_required(VERSION 3.22)
project(Sluice VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An OpenMP offload runtime that turns depend clauses into stream order")

option(SLUICE_WITH_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(SLUICE_WERROR "Treat warnings as errors" OFF)
option(SLUICE_ASSERTIONS "Check invariants in an optimised build too" OFF)
option(SLUICE_BUILD_COMMAND "Build the sluice command" ${PROJECT_IS_TOP_LEVEL})
option(SLUICE_BUILD_EXAMPLES "Build the demo" OFF)
option(SLUICE_BUILD_TESTS "Build the tests, the benchmarks and the demo" OFF)

set(SLUICE_SANITIZE "" CACHE STRING "For -fsanitize=, with clang: thread, or address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The build tree has the layout of an installed one, so `sluice run` works from both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(SLUICE_STAND_IN_DIR ${PROJECT_BINARY_DIR}/lib/sluice)

set(SLUICE_WARNINGS -Wall -Wextra)
if(SLUICE_WERROR)
  list(APPEND SLUICE_WARNINGS -Werror)
endif()
add_compile_options(${SLUICE_WARNINGS} -Wpedantic -Wshadow -Wconversion)

if(SLUICE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

if(SLUICE_SANITIZE)
  set(SLUICE_SANITIZER_FLAGS -fsanitize=${SLUICE_SANITIZE} -fno-sanitize-recover=all)
  # Clang links a host device's image with the program's libraries, so the sanitizer's own has to be
  # shared, and come without its start-up code for executables.
  string(SUBSTRING ${SLUICE_SANITIZE} 0 1 initial)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.${initial}san-x86_64.so
                  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(folder ${library} DIRECTORY)
  set(SLUICE_SANITIZER_LINK_FLAGS -fno-sanitize-link-runtime ${library} -Wl,-rpath,${folder})
  add_compile_options(${SLUICE_SANITIZER_FLAGS})
  add_link_options(${SLUICE_SANITIZER_FLAGS} -shared-libsan -Wl,-rpath,${folder})
endif()

# A region passes through many small functions in many files.
set(SLUICE_HAS_LTO OFF)
if(CMAKE_BUILD_TYPE MATCHES Rel)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT SLUICE_HAS_LTO LANGUAGES CXX)
endif()

find_package(Threads REQUIRED)
if(SLUICE_WITH_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(CUDAToolkit_FOUND)
  message(STATUS "Sluice: CUDA back end with toolkit ${CUDAToolkit_VERSION}")
else()
  message(STATUS "Sluice: no CUDA toolkit; building the host back end only")
endif()

include(cmake/BuildTime.cmake)
add_subdirectory(plugin)
add_subdirectory(device_library)
if(SLUICE_BUILD_COMMAND)
  add_subdirectory(cli)
endif()
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()

if(SLUICE_BUILD_EXAMPLES OR SLUICE_BUILD_TESTS)
  include(cmake/OffloadPrograms.cmake)
  add_subdirectory(examples)
endif()
if(SLUICE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
