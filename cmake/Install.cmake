# The installed tree is relocatable, and always uses bin/, include/ and lib/.
include(CMakePackageConfigHelpers)

install(TARGETS sluice EXPORT SluiceTargets LIBRARY DESTINATION lib)
install(TARGETS sluice_cli RUNTIME DESTINATION bin)
install(DIRECTORY ${SLUICE_STAND_IN_DIR} DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sluice DESTINATION include)

install(EXPORT SluiceTargets NAMESPACE Sluice:: FILE SluiceConfig.cmake
        DESTINATION lib/cmake/Sluice)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/SluiceConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/SluiceConfigVersion.cmake DESTINATION lib/cmake/Sluice)

configure_file(${CMAKE_CURRENT_LIST_DIR}/sluice.pc.in ${PROJECT_BINARY_DIR}/sluice.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sluice.pc DESTINATION lib/pkgconfig)
