"""Tensor kernels for the tests: each op from its textbook formula, in doubles, rounded once."""

import numpy as np


def rounded_once(function):
    def kernel(*operands, axis, eps=0.0):
        return np.asarray(function(*(x.astype(np.float64) for x in operands), axis=axis, eps=eps)).astype(
            operands[0].dtype
        )

    return kernel


def others(x, axis):
    return tuple(side for side in range(x.ndim) if side != axis)


def normalised(x, axes, eps):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + eps)


def shifted(x, axis):
    return x - x.max(axis, keepdims=True)


def convolved(image, taps, **_):
    reach = len(taps) // 2
    padded = np.pad(image, [(0, 0), (reach, reach), (reach, reach), (0, 0)])
    return np.einsum(
        "nhwcij,ijcf->nhwf", np.lib.stride_tricks.sliding_window_view(padded, taps.shape[:2], (1, 2)), taps
    )


def gradient(slopes, x, axis, eps):
    axes = others(x, axis)
    y = normalised(x, axes, eps)
    level = slopes - slopes.mean(axes, keepdims=True) - y * (slopes * y).mean(axes, keepdims=True)
    return level / np.sqrt(x.var(axes, keepdims=True) + eps)


FORMULAS = {
    "sum": lambda x, axis, eps: x.sum(axis),
    "mean": lambda x, axis, eps: x.mean(axis),
    "dot": lambda x, y, axis, eps: (x * y).sum(axis),
    "max": lambda x, axis, eps: x.max(axis),
    "softmax": lambda x, axis, eps: np.exp(shifted(x, axis)) / np.exp(shifted(x, axis)).sum(axis, keepdims=True),
    "log_softmax": lambda x, axis, eps: shifted(x, axis) - np.log(np.exp(shifted(x, axis)).sum(axis, keepdims=True)),
    "matmul": lambda x, y, **_: x @ y,
    "batched_matmul": lambda x, y, **_: x @ y,
    "conv2d": convolved,
    "layer_norm": lambda x, axis, eps: normalised(x, axis, eps),
    "rms_norm": lambda x, axis, eps: x / np.sqrt((x * x).mean(axis, keepdims=True) + eps),
    "batch_norm": lambda x, axis, eps: normalised(x, others(x, axis), eps),
    "batch_norm_grad": gradient,
}


def __getattr__(name):
    if name not in FORMULAS:
        raise AttributeError(name)
    return rounded_once(FORMULAS[name])


def add_n(operands):
    return np.sum(operands, axis=0, dtype=np.float64).astype(operands[0].dtype)
