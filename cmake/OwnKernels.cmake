# Compiles FOLDER/cuda/kernels.cu, and adds it to TARGET as the arrays sluice_FOLDER_kernels and
# sluice_FOLDER_old_kernels. Further arguments are the headers that it includes.
function(sluice_add_own_kernels target folder)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/cuda/kernels.cu)
  set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -Wno-deprecated-gpu-targets
           -I${CMAKE_CURRENT_SOURCE_DIR} ${source})
  set(name ${folder}_kernels)
  # For every generation of GPU that the toolkit knows, and as PTX for later ones.
  add_custom_command(OUTPUT ${name}.c BYPRODUCTS ${name}.fatbin DEPENDS ${source} ${ARGN}
                     COMMAND ${nvcc} -fatbin -arch=all-major -o ${name}.fatbin
                     COMMAND ${CUDAToolkit_BIN_DIR}/bin2c --const --type longlong
                             --name sluice_${name} ${name}.fatbin > ${name}.c)
  # For older GPUs and drivers, as PTX under an old version. ptxas checks that it needs no more.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/old)
  set(old old/${name})
  add_custom_command(OUTPUT ${old}.c BYPRODUCTS ${old}.original.ptx ${old}.ptx ${old}.cubin
                     DEPENDS ${source} ${ARGN}
                     COMMAND ${nvcc} -ptx -o ${old}.original.ptx
                     COMMAND sed -e "s/^[.]version .*/.version 6.0/"
                             -e "s/^[.]target .*/.target sm_50/" ${old}.original.ptx > ${old}.ptx
                     COMMAND ${CUDAToolkit_BIN_DIR}/ptxas -arch=sm_80 ${old}.ptx -o ${old}.cubin
                     COMMAND ${CUDAToolkit_BIN_DIR}/bin2c --const --padd 0
                             --name sluice_${folder}_old_kernels ${old}.ptx > ${old}.c
                     VERBATIM)
  target_sources(${target} PRIVATE ${name}.c ${old}.c)
endfunction()
