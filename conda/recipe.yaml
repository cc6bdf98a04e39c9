# rattler-build build --recipe conda/recipe.yaml --output-dir FOLDER_OUTSIDE_THE_CHECKOUT
package:
  name: sluice-offload
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  # The programs that load Sluice may have the system's older libstdc++.
  script:
    - >-
      cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_INSTALL_PREFIX=${PREFIX} -DCMAKE_REQUIRE_FIND_PACKAGE_CUDAToolkit=ON
      -DCMAKE_SHARED_LINKER_FLAGS_INIT=-static-libstdc++
    - cmake --build conda-build --parallel ${CPU_COUNT}
    - cmake --install conda-build --strip

requirements:
  build:
    - cmake >=3.27
    - ninja
    - gxx_${{ target_platform }} 14.*
    - sysroot_${{ target_platform }} 2.28.*
    - clangxx 19.*
    - clang-tools 19.*
    - llvm-tools 19.*
    - cuda-version 13.0.*
    - cuda-nvcc
    # Only their headers are used. Sluice loads the libraries at run time, of CUDA 12 or 13.
    - cuda-cudart-dev
    - cuda-nvtx-dev
    - libcublas-dev
    - libcusolver-dev
    - libcusparse-dev
  host:
    - cli11
    - nlohmann_json
  run:
    - llvm-openmp >=18
  ignore_run_exports:
    by_name:
      - cuda-cudart
      - cuda-nvtx
      - cuda-version
      - libcublas
      - libcusolver
      - libcusparse

tests:
  - script:
      - sluice info | grep "host CPU"
      - test -e ${PREFIX}/lib/sluice/device/19/library.bc

about:
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
  summary: An OpenMP offload runtime that turns depend clauses into stream order
