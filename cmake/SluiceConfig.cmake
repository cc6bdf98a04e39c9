include("${CMAKE_CURRENT_LIST_DIR}/SluiceTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SluiceOffload.cmake")
set_property(GLOBAL PROPERTY SLUICE_DEVICE_FOLDER "${CMAKE_CURRENT_LIST_DIR}/../../sluice/device")
