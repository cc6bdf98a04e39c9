# Compiles FOLDER/cuda/kernels.cu, and adds it to TARGET as the arrays sluice_FOLDER_kernels and
# sluice_FOLDER_old_kernels. Further arguments are the headers that it includes.
function(sluice_add_own_kernels target folder)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/cuda/kernels.cu)
  set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -Wno-deprecated-gpu-targets)
  # Conda has these beside nvcc, but not in the toolkit's own folder.
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH beside_nvcc)
  foreach(tool bin2c ptxas)
    find_program(${tool}_program ${tool} HINTS ${CUDAToolkit_BIN_DIR} ${beside_nvcc} REQUIRED NO_CACHE)
  endforeach()
  set(name ${folder}_kernels)
  add_custom_command(OUTPUT ${name}.ptx DEPENDS ${source} ${ARGN}
                     COMMAND ${nvcc} -std=c++17 -I${CMAKE_CURRENT_SOURCE_DIR} -ptx ${source} -o ${name}.ptx)
  # For every generation of GPU that the toolkit knows, and as PTX for later ones.
  add_custom_command(OUTPUT ${name}.c BYPRODUCTS ${name}.fatbin DEPENDS ${name}.ptx
                     COMMAND ${nvcc} -fatbin -arch=all-major -Xfatbin -compress-all ${name}.ptx
                             -o ${name}.fatbin
                     COMMAND ${bin2c_program} --const --type longlong
                             --name sluice_${name} ${name}.fatbin > ${name}.c)
  # For older GPUs and drivers, as PTX under an old version. ptxas checks that it needs no more.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/old)
  set(old old/${name})
  add_custom_command(OUTPUT ${old}.c BYPRODUCTS ${old}.ptx ${old}.cubin DEPENDS ${name}.ptx
                     COMMAND sed -e "s/^[.]version .*/.version 6.0/" -e "/[.]pragma .used_bytes_mask/d"
                             -e "s/^[.]target .*/.target sm_50/" ${name}.ptx > ${old}.ptx
                     COMMAND ${ptxas_program} -arch=sm_80 -O0 ${old}.ptx -o ${old}.cubin
                     COMMAND ${bin2c_program} --const --padd 0
                             --name sluice_${folder}_old_kernels ${old}.ptx > ${old}.c
                     VERBATIM)
  target_sources(${target} PRIVATE ${name}.c ${old}.c)
endfunction()
