"""What is compared, and how slow Sluice may be in each case."""

from typing import Literal, NamedTuple

Runtime = Literal["sluice", "llvm", "hand", "previous"]
RUNTIMES: dict[Runtime, str] = {
    "sluice": "Sluice",
    "llvm": "LLVM 22",
    "hand": "Hand-written CUDA",
    "previous": "Previous build",
}


class Command(NamedTuple):
    program: str
    argument: str | None = None


class Goal(NamedTuple):
    """Sluice's figure is at most `factor` times that of `against`."""

    factor: float
    against: Runtime


class Case(NamedTuple):
    suite: str
    name: str
    openmp: Command
    by_hand: Command | None = None
    goal: Goal | None = None
    runs_on_llvm: bool = True

    @property
    def key(self) -> str:
        return f"{self.suite}/{self.name}"

    @property
    def needs_gpu(self) -> bool:
        return self.suite != "host"


SUITES = {
    "models": "Small programs",
    "regions": "Regions",
    "interop": "Interop",
    "linalg": "Linear algebra",
    "large": "Large regions",
    "library": "With Sluice's device library",
    "startup": "An empty program",
    "sweep": "The shortest task at 50% efficiency",
    "host": "The host device",
}

NO_SLOWER_THAN_LLVM = Goal(1, "llvm")


def region(name: str, factor: float | None, by_hand: str | None = None) -> Case:
    return Case(
        "regions",
        name,
        Command("offload_bench_cuda", name),
        Command("cuda_limit", by_hand or name),
        Goal(factor, "hand") if factor else None,
    )


def interop(name: str, command: Command, by_hand: Command | None, factor: float | None) -> Case:
    goal = Goal(factor, "hand") if factor else None
    # LLVM 22 aborts at `interop use` and `destroy` on CUDA.
    return Case("interop", name, command, by_hand, goal, runs_on_llvm=False)


def linalg(name: str, factor: float | None, by_hand: str | None, argument: str = "") -> Case:
    return Case(
        "linalg",
        name,
        Command("linalg_bench", argument or name),
        Command("solver_limit", by_hand) if by_hand else None,
        Goal(factor, "hand") if factor else None,
        runs_on_llvm=False,
    )


def own_library(programs: str, name: str, factor: float) -> Case:
    by_hand = Command(f"{programs}_limit", name)
    openmp = Command(f"{programs}_own_bench", name)
    return Case("library", name, openmp, by_hand, Goal(factor, "hand"), runs_on_llvm=False)


def against_llvm(suite: str, name: str, command: Command, by_hand: Command | None = None) -> Case:
    return Case(suite, name, command, by_hand, NO_SLOWER_THAN_LLVM)


CHAIN = Command("cuda_limit", "chain")

CASES = [
    *(
        Case(
            "models",
            name,
            Command("models_bench", name),
            Command("models_limit", name),
            Goal(1, "hand"),
        )
        for name in ("hydro", "gradients", "wavefront")
    ),
    region("blocking", 0.8, by_hand="chain"),
    region("blocking_timed", 1.15),
    region("blocking_sum", None),
    region("blocking_mapped", 1.6),
    region("independent", 1.25),
    region("chain", 1),
    region("short_chains", None, by_hand="chain"),
    region("timestep", 0.55, by_hand="chain"),
    region("solver", 1),
    region("threads", 1.25),
    region("stencil", 1.25),
    region("concurrent", 1.25),
    region("pipeline", 1.15, by_hand="pipeline_staged"),
    region("pipeline_pinned", 1.15),
    interop("init", Command("interop_bench", "init"), CHAIN, 1),
    interop("waiting", Command("interop_bench", "waiting"), None, None),
    interop("nowait", Command("interop_bench", "nowait"), CHAIN, 4),
    interop("cholesky", Command("cholesky_bench"), Command("cholesky_limit"), 1.15),
    linalg("syevj", 0.222, "syevj"),
    linalg("syevj_beside_threads", None, "syevj_threads", argument="syevj"),
    linalg("syevj_until_return", None, None),
    linalg("syevd", None, "syevd"),
    linalg("syev_batched", 1.2, "syev_batched"),
    linalg("syevd_loop", 1.2, "syev_batched"),
    *(linalg(name, 0.5, name) for name in ("syev_3", "syev_16", "gesv_8", "gesv_32")),
    *(linalg(name, 0.5, name) for name in ("gels_batched", "gels_batched_128")),
    linalg("gels_loop", 0.01, "gels_loop"),
    linalg("gels_sequence", 0.02, "gels_loop"),
    *(linalg(f"resident_after_{n}", None, None, argument="repeats") for n in (100, 1000)),
    linalg("mixed", 1.15, "mixed"),
    linalg("mixed_one_queue", None, None),
    *(
        against_llvm("large", name, Command("large_bench", name), Command("large_limit", name))
        for name in ("triad", "reduction", "stencil_2d", "medium_map", "large_map")
    ),
    own_library("large", "reduction", 1.4),
    *(own_library("large", name, 1.2) for name in ("triad", "stencil_2d")),
    *(own_library("models", name, 1) for name in ("hydro", "gradients", "wavefront")),
    *(
        against_llvm("startup", name, Command("startup_bench_cuda"))
        for name in ("process", "resident")
    ),
    *(
        Case("sweep", f"{graph}_shortest", Command("sweep_bench"), Command("cuda_limit", "sweep"))
        for graph in ("chain", "stencil", "independent")
    ),
    *(
        against_llvm("host", name, Command("offload_bench_host", name))
        for name in ("blocking", "blocking_mapped", "independent", "chain", "timestep", "threads")
    ),
    *(
        against_llvm("host", name, Command("startup_bench_host"))
        for name in ("process", "resident")
    ),
]


def select(names: list[str], has_gpu: bool) -> list[Case]:
    """The cases of the named suites and keys; with no names, all that the machine can run."""
    for name in names:
        if not any(name in (case.suite, case.key) for case in CASES):
            raise ValueError(
                f"'{name}' is not a suite ({', '.join(SUITES)}) or a case, such as {CASES[0].key}"
            )
    if not names:
        return [case for case in CASES if has_gpu or not case.needs_gpu]
    chosen = [case for case in CASES if case.suite in names or case.key in names]
    for case in chosen:
        if case.needs_gpu and not has_gpu:
            raise ValueError(f"{case.key} needs a GPU, and `sluice info` finds none")
    return chosen
