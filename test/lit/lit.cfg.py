# docs/testing.md lists the directives, substitutions and features that are set up here.
# ruff: noqa: F821  (lit supplies config and lit_config)
import os
import subprocess
import sys

config.test_source_root = str(config.source / "test/lit")
sys.path.insert(0, config.test_source_root)
from build_then_run import BuildThenRun  # noqa: E402

steps = lit_config.params.get("steps", "build,run").split(",")
runs = int(lit_config.params.get("repeat", 1)) if "run" in steps else 0
config.test_format = BuildThenRun(build="build" in steps, runs=runs)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs", "include"]
if config.only_device_library:
    config.excludes += set(os.listdir(config.test_source_root)) - {"device_library"}
    config.available_features.add(config.name.split("-")[1])
else:
    config.excludes.append("device_library")

sluice = config.tree / "bin/sluice"
stand_in = config.tree / "lib/sluice"
cuda = config.cuda_dir
backend = "cuda" if config.device == "simulated" else config.device

is_simulated = config.device == "simulated"
if config.device == "cuda" and "run" in steps and not config.bundled:
    info = subprocess.run([sluice, "info"], capture_output=True, text=True, env={**os.environ})
    config.unsupported = "" if ", sm_" in info.stdout else "there is no GPU"
    if config.unsupported and "require_gpu" in lit_config.params:
        lit_config.fatal(f"Sluice finds no GPU for {config.name}:\n{info.stdout}{info.stderr}")
    if config.unsupported and config.only_device_library:
        config.unsupported = ""
        is_simulated = True
        config.available_features.add("interpreted")

if config.only_device_library and "max_queues" in lit_config.params:
    config.unsupported = "the device library does not depend on the queues"

config.available_features.update([config.device, f"clang-{config.clang}"])
config.available_features.update(f"from-clang-{n}" for n in range(18, int(config.clang) + 1))
if backend == "cuda":
    config.available_features.add("cuda-driver")
if config.cuda_dir and config.gpu_arch:
    config.available_features.add("cuda-toolkit")
if "whole_gpu" in lit_config.params or "run" not in steps:
    config.available_features.add("whole-gpu")
if "max_queues" in lit_config.params:
    config.environment["SLUICE_MAX_QUEUES"] = lit_config.params["max_queues"]
else:
    config.available_features.add("overlap")
if "traced" in lit_config.params:
    config.environment["SLUICE_TRACE"] = os.devnull

os.environ["PATH"] += os.pathsep + str(config.tree / "toolchain/bin")  # BUILD lines inherit it.
config.environment["PATH"] = os.pathsep.join([str(config.llvm / "bin"), os.environ["PATH"]])
config.environment["OMP_TARGET_OFFLOAD"] = "mandatory"
config.environment["SLUICE_BACKEND"] = backend
if "CUDA_VISIBLE_DEVICES" in os.environ:
    config.environment["CUDA_VISIBLE_DEVICES"] = os.environ["CUDA_VISIBLE_DEVICES"]
library_folders = list(filter(None, [os.environ.get("LD_LIBRARY_PATH")]))
# Programs for a GPU link with this driver too, since NVIDIA's Python packages have no stub.
driver_folder = str(config.tree / "test/simulated_cuda")
if is_simulated:
    library_folders.insert(0, driver_folder)
    config.environment["LD_LIBRARY_PATH"] = os.pathsep.join(library_folders)
if config.device == "hsa":
    if "real_gpu" not in lit_config.params:
        config.available_features.add("agent")
        library_folders.insert(0, str(config.tree / "test/simulated_hsa"))
        config.environment["SIMULATED_HSA_TARGET"] = f"{config.amd_arch}:sramecc+:xnack-"
    config.environment["LD_LIBRARY_PATH"] = os.pathsep.join(library_folders)
library_path = os.pathsep.join([str(stand_in), *library_folders])

common = (
    f"-O2 -Wall -Werror -Wno-pass-failed -fopenmp -fopenmp-version=52 -I{config.source}/include "
    f"-I{config.test_source_root}/include"
)
limit = "timeout -k 5 60"  # All threads of a program that hangs may be blocking SIGTERM.
with_sluice = f"{sluice} run"
random_programs = int(lit_config.params.get("random_programs", 30))
if "compute_sanitizer" in lit_config.params:
    # Only faults of kernels and copies count. Sluice asks the driver some things by trying them.
    with_sluice += " compute-sanitizer --quiet --error-exitcode 99 --report-api-errors no"
    config.environment["SLUICE_GATES"] = "never"
if config.sanitizers:
    config.available_features.update(["sanitizer", *config.sanitizers.split(",")])
    # A preloaded Sluice would take the sanitizer into the symbolizer too.
    common += f" -L{stand_in} -lsluice"
    with_sluice = f"env LD_LIBRARY_PATH={library_path}"
    # Archer tells ThreadSanitizer of libomp's own synchronisation.
    config.environment["OMP_TOOL_LIBRARIES"] = str(config.llvm / "lib/libarcher.so")
    # LeakSanitizer trips over a thread that is only starting at exit, as OpenBLAS's may be.
    config.environment["OPENBLAS_NUM_THREADS"] = "1"
    shared = (
        f"allocator_may_return_null=1 external_symbolizer_path={config.llvm}/bin/llvm-symbolizer"
    )
    config.environment["TSAN_OPTIONS"] = (
        f"{shared} halt_on_error=1 ignore_noninstrumented_modules=1 "
        f"suppressions={config.test_source_root}/archer.supp"
    )
    if config.device == "hsa":
        # The agent's threads never end, so libomp does not join their teams.
        config.environment["TSAN_OPTIONS"] += " report_thread_leaks=0"
    config.environment["ASAN_OPTIONS"] = f"{shared} verify_asan_link_order=0 malloc_context_size=2"
    config.environment["LSAN_OPTIONS"] = (
        f"suppressions={config.test_source_root}/libomp.supp print_suppressions=0"
    )
plain_image = "-shared -fPIC"
by_library_path = f"env LD_LIBRARY_PATH={library_path} {limit}"
gcc = "gcc"
if config.emulator:
    config.available_features.add("emulated")
    config.environment["LD_LIBRARY_PATH"] = f"{library_path}:{config.tree}/toolchain/lib"
    with_sluice = f"{config.emulator} -E LD_PRELOAD={stand_in}/libsluice.so"
    by_library_path = f"{limit} {config.emulator}"
    plain_image += f" {config.plain_flags}"
    gcc = "aarch64-linux-gnu-gcc"
if config.device == "cuda":
    plain_image = (
        f"--target=nvptx64-nvidia-cuda -march={config.gpu_arch} --cuda-path={cuda} "
        "-Wno-unknown-cuda-version"
    )
if config.device == "hsa":
    plain_image = f"{config.source}/test/simulated_hsa/plain-image {config.amd_arch}"
else:
    plain_image = f"clang-19 -O2 {plain_image}"
# By default nothing runs ahead on the host device, or beside a sanitizer's own foreign code.
run_ahead = "always" if config.device == "host" or config.sanitizers else "auto"
without_images = f"{common} -O1 {config.plain_flags} -L{stand_in} -lsluice"
flang = (
    f"env PATH={cuda}/bin:$PATH REAL_PTXAS={cuda}/bin/ptxas flang-22 -fopenmp-version=52 "
    f"$({sluice} flags --compiler flang-22 --arch {config.gpu_arch}) -gline-directives-only "
    f"-Xoffload-linker --cuda-path={config.test_source_root}/device_library/Inputs/toolkit"
)
libomp_file = config.libomp_file or f"{config.llvm}/lib/libomp.so.5"
config.substitutions += [
    (
        "%cc_gpu",
        f"clang-19 {common} --cuda-path={cuda} -Wno-unknown-cuda-version "
        f"--libomptarget-nvptx-bc-path={config.llvm}/lib -L{config.llvm}/lib "
        "-Wl,--allow-shlib-undefined",
    ),
    (
        "%cxx_via_llvm",
        f"clang++-{config.clang} -O2 -foffload-via-llvm {config.offload_flags}",
    ),
    ("%flang", flang),
    # Below -O2, clang 19 crashes on generic kernels for amdgcn.
    ("%{least_optimisation}", "-O2" if config.device == "hsa" else "-O0"),
    ("%{large_shared_bytes}", "32768" if config.device == "hsa" else "65536"),
    ("%other_cc", f"clang-{config.other_clang} {common} {config.other_offload_flags}"),
    ("%cc", f"clang-{config.clang} {common} {config.offload_flags}"),
    ("%cxx", f"clang++-{config.clang} -std=c++20 {common} {config.offload_flags}"),
    ("%plain_cc", f"clang-{config.clang} {without_images}"),
    ("%plain_cxx", f"clang++-{config.clang} -std=c++20 {without_images}"),
    ("%plain_image", plain_image),
    ("%link_sluice", f"-L{stand_in} -lsluice"),
    ("%link_hsa", f"-L{config.tree}/test/simulated_hsa -lhsa-runtime64"),
    ("%link_driver", f"-isystem {cuda}/include -L{driver_folder} -lcuda"),
    ("%link_cuda", f"-isystem {cuda}/include -L{cuda}/lib64 -Wl,-rpath,{cuda}/lib64 -lcudart"),
    ("%several", "env SLUICE_SPLIT_GPU=3"),
    ("%ahead", f"env SLUICE_STATS=1 SLUICE_RUN_AHEAD={run_ahead}"),
    # mallinfo2 counts the freed blocks that glibc caches for each thread as still in use.
    ("%exact_heap", "env GLIBC_TUNABLES=glibc.malloc.tcache_count=0"),
    ("%run_long", f"timeout -k 5 {60 + random_programs} {with_sluice}"),
    ("%run", f"{limit} {with_sluice}"),
    ("%by_library_path", by_library_path),
    ("%{gcc}", gcc),
    ("%{sluice}", str(sluice)),
    ("%{tree}", str(config.tree)),
    ("%{source}", str(config.source)),
    ("%{cuda}", cuda),
    ("%{gpu}", config.gpu_arch),
    ("%{libomp}", f"{config.libomp_flags} -L{config.llvm}/lib"),
    ("%{libomp_file}", libomp_file),
    ("%{libomp_name}", os.path.basename(libomp_file)),
    ("%{cmake}", config.cmake),
    ("%{random_programs}", str(random_programs)),
    ("%{fault_depth}", lit_config.params.get("fault_depth", "12")),
    ("%{fuzz_runs}", lit_config.params.get("fuzz_runs", "200000")),
    ("%{clang}", config.clang),
    ("%{device}", backend),
]
