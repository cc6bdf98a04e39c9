# All that Sluice needs to be built, and to build programs with it. tools/install-conda uses it.
name: sluice
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.27
  - ninja
  - gxx 14.*
  - sysroot_linux-64 2.28.*  # The glibc of Red Hat Enterprise Linux 8.
  - cli11
  - nlohmann_json
  # For the device library, and for your programs.
  - clang 19.*
  - clangxx 19.*
  - clang-tools 19.*
  - llvm-tools 19.*
  - llvm-openmp 19.*
  # For the CUDA back end. The driver comes from the system.
  - cuda-version 13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvtx-dev
  - libcublas-dev
  - libcusolver-dev
  - libcusparse-dev
  # For call queues on the host device.
  - libopenblas
