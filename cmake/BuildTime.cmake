# Most of a file's time goes to the standard headers, so each folder is compiled as one unit. Clang's
# analyser looks into included sources only if the unit's name has "UnifiedSource".
function(sluice_compile_by_folder target)
  set_target_properties(
    ${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    string(REGEX REPLACE "^[^/]+/([^/]+).*" "\\1" folder ${folder})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endfunction()

# For a program that links the core but is not timed: optimising that again would take a minute.
function(sluice_link_core_quickly target)
  if(SLUICE_HAS_LTO AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_link_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_IPO}
                        ${CMAKE_CXX_LINK_OPTIONS_IPO} LINKER:-plugin-opt=O0)
  endif()
endfunction()
