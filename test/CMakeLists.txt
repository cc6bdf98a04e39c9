add_subdirectory(bench)
add_subdirectory(unit)
add_subdirectory(lit)
