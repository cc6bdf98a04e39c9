"""A lit format that keeps compiling apart from running, so that they can be on two machines."""

import re
import subprocess
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner

DEFAULT_BUILD = {".c": ["%cc %s -o %t"], ".cpp": ["%cxx %s -o %t"], ".test": []}


class BuildThenRun(lit.formats.ShTest):
    """Executes a test's BUILD lines, or the default for its kind, and then its RUN lines."""

    def __init__(self, build: bool, runs: int) -> None:
        super().__init__()
        self.build = build
        self.runs = runs

    def execute(self, test: Any, lit_config: Any) -> Any:
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, test.config.unsupported)
        if self.build:
            parsed = lit.TestRunner.parseIntegratedTestScript(fresh_copy(test))
            if isinstance(parsed, lit.Test.Result):
                return parsed
            failure = compile_programs(test)
            if failure is not None:
                return lit.Test.Result(lit.Test.FAIL, failure)
        result = lit.Test.Result(lit.Test.PASS)
        for _ in range(self.runs):
            result = super().execute(fresh_copy(test), lit_config)
            if result.code != lit.Test.PASS:
                break
        return result


def fresh_copy(test: Any) -> Any:
    """Parsing adds the requirements to a test, so each parse needs one of its own."""
    return lit.Test.Test(test.suite, test.path_in_suite, test.config)


def compile_programs(test: Any) -> str | None:
    """Returns the command that failed and its output, if one did."""
    source = Path(test.getSourcePath())
    commands = re.findall(r"\bBUILD: (.*)", source.read_text()) or DEFAULT_BUILD[source.suffix]
    folder, base = lit.TestRunner.getTempPaths(test)
    Path(folder).mkdir(parents=True, exist_ok=True)
    substitutions = lit.TestRunner.getDefaultSubstitutions(test, folder, base)
    for command in lit.TestRunner.applySubstitutions(commands, substitutions):
        result = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            return f"{command}\n{result.stdout}{result.stderr}"
    return None
