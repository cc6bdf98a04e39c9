# The installed tree is relocatable, and always uses bin/, include/, lib/ and share/.
include(CMakePackageConfigHelpers)

install(TARGETS sluice EXPORT SluiceTargets LIBRARY DESTINATION lib)
if(SLUICE_BUILD_COMMAND)
  install(TARGETS sluice_cli RUNTIME DESTINATION bin)
endif()
install(DIRECTORY ${SLUICE_STAND_IN_DIR} DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sluice DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/sluice-offload)

install(EXPORT SluiceTargets NAMESPACE Sluice:: FILE SluiceTargets.cmake
        DESTINATION lib/cmake/Sluice)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/SluiceConfig.cmake
        ${CMAKE_CURRENT_LIST_DIR}/SluiceOffload.cmake DESTINATION lib/cmake/Sluice)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/SluiceConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/SluiceConfigVersion.cmake DESTINATION lib/cmake/Sluice)

configure_file(${CMAKE_CURRENT_LIST_DIR}/sluice.pc.in ${PROJECT_BINARY_DIR}/sluice.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sluice.pc DESTINATION lib/pkgconfig)
