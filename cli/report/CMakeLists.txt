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

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sluice_report STATIC ${sources})
sluice_compile_by_folder(sluice_report)
target_include_directories(sluice_report PUBLIC ${PROJECT_SOURCE_DIR}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(sluice_report PUBLIC sluice_core PRIVATE nlohmann_json::nlohmann_json)
if(SLUICE_SANITIZE)
  target_compile_options(sluice_report PRIVATE -O0)  # Optimising takes longer than its tests.
endif()
