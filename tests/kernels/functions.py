"""Functions for --python."""

import ctypes
import os
import signal
import sys
import time

import numpy as np


def chatty(x):
    print("ok\tchatter")
    os.write(1, b"more chatter\n")
    assert sys.stdin.read() == ""
    return np.sqrt(x)


def widens(x):
    return np.sqrt(x.astype(np.float64))


def sums(x):
    return np.sqrt(x).sum()


def lists(x):
    return np.sqrt(x).tolist()


def swaps(x):
    return np.sqrt(x).astype(">f4")


def raises(x):
    return np.sqrt(x) + {}["no such key"]


def crashes(x):
    if (x == 2.5).any():
        os.kill(os.getpid(), signal.SIGSEGV)
    return np.sqrt(x)


def hangs(x):
    while (x == 2.5).any():
        time.sleep(1)
    return np.sqrt(x)


def forgets_strides(x):
    return np.sqrt(np.lib.stride_tricks.as_strided(x, strides=(x.itemsize,)))


def wrong_tail(x):
    y = np.sqrt(x)
    y[len(x) // 8 * 8 :][x[len(x) // 8 * 8 :] == 2**-126] *= 1.5
    return y


def leaks_mode(x):
    y = np.sqrt(x)
    ctypes.CDLL("libm.so.6").fesetround(0x400 if os.uname().machine == "x86_64" else 0x400000)
    return y


def by_level(x):
    return np.sqrt(x) * x.dtype.type(os.environ["SCALE"])
