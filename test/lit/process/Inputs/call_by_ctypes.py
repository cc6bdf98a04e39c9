"""Loads each library given, and prints what its regions compute."""

import ctypes
import sys

for path in sys.argv[1:]:
    run = ctypes.CDLL(path).run_plugin
    run.argtypes = [ctypes.c_long]
    run.restype = ctypes.c_long
    print(run(7), run(8))
