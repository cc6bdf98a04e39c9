# `cpack` in the build folder makes a Debian package and a tarball of the installed tree.

# Debian has an unrelated `sluice`, which would replace a package of that name at the next upgrade,
# and which also has a /usr/bin/sluice.
set(CPACK_PACKAGE_NAME sluice-offload)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS sluice)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME ${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Sluice developers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION
    "Sluice stands in for LLVM's libomptarget in programs built by clang 18 to 23,
on NVIDIA GPUs or on the host. Only programs that are linked with it, or
started by `sluice run`, use it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Sluice loads these at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libomp5-19)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-19, libomp-19-dev, libopenblas0")

include(CPack)
