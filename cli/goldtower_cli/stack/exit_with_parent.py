"""Run a program that, on Linux, gets SIGTERM when its parent dies, however that happens.

Usage: python exit_with_parent.py PARENT_PID PROGRAM [ARGUMENT ...]
"""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() == int(sys.argv[1]):  # Otherwise the parent has already died.
        os.execv(sys.argv[2], sys.argv[2:])
