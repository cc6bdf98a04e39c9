find_package(nlohmann_json 3.10 REQUIRED)

# The page's style and scripts go where page.html names them. This happens while configuring, so
# that clang-tidy finds the header before any build.
file(READ page/page.html page)
foreach(part page.css lanes.js painter.js timeline.js page.js)
  file(READ page/${part} text)
  string(REPLACE "{{${part}}}" "${text}" page "${page}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html)
configure_file(page_text.h.in include/cli/report/page_text.h @ONLY)

# It is compiled as one unit, in less than half the time. Nothing needs the second target, which
# gives clang-tidy a command for each file.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sluice_report STATIC ${sources})
add_library(sluice_report_files OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(sluice_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(target sluice_report sluice_report_files)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}
                             PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
  target_link_libraries(${target} PUBLIC sluice_core PRIVATE nlohmann_json::nlohmann_json)
endforeach()
if(SLUICE_SANITIZE)
  target_compile_options(sluice_report PRIVATE -O0)  # Optimising takes longer than its tests.
endif()
