"""Runs a command once for each fault that can be injected into it.

Usage: sweep.py DEPTH [--with-libraries | --without-graphs] COMMAND...
"""

import os
import subprocess
import sys

CALLS = (
    "load function variable create_queue create_event create_graph allocate pin launch "
    "launch_graph copy fill call record wait query synchronize close_gate"
).split()
# One failure of these must not be fatal: there is a retry, or another way.
SURVIVABLE = {"allocate", "pin", "close_gate", "create_graph", "create_handle"}
# Whether the program gets to some calls depends on timing.
TRIES = 10


def inject(command: list[str], call: str, number: int, suffix: str) -> bool:
    """Returns whether the program made that call."""
    fault = f"{call}:{number}{suffix}"
    environment = {**os.environ, "SLUICE_INJECT_FAULT": fault}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    injected = "injecting the fault" in result.stderr
    errors = [line for line in result.stderr.splitlines() if line.startswith("sluice: error: ")]
    right = result.returncode == 0 and result.stdout == "right\n" and not errors
    explained = len(errors) == 1 and ("injected fault" in errors[0] or "out of" in errors[0])
    may_stop = injected and (call not in SURVIVABLE or (call == "allocate" and suffix == "+"))
    # The last wait is at exit, after the result is out.
    if not right and not (may_stop and result.returncode == 1 and explained):
        sys.exit(f"{fault}: status {result.returncode}\n{result.stdout}{result.stderr}")
    return injected


def sweep(command: list[str], call: str, depth: int) -> None:
    if not any(inject(command, call, 1, "") for _ in range(TRIES)):
        sys.exit(f"the program never calls {call}")
    count = 1
    while count < depth and inject(command, call, count + 1, ""):
        count += 1
    for number in {1, (count + 1) // 2, count}:
        inject(command, call, number, "+")
    print(f"{call}: {count} faults")


def main() -> None:
    depth, *command = sys.argv[1:]
    if command[0] == "--with-libraries":
        del command[0]
        # Only these runs load the libraries, which takes long.
        sweep([*command, "handles"], "create_handle", int(depth))
    calls = CALLS
    if command[0] == "--without-graphs":
        del command[0]
        calls = [call for call in CALLS if not call.endswith("_graph")]
    for call in calls:
        sweep(command, call, int(depth))


main()
