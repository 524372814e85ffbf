"""A pytest file, as a user writes one."""

import lastbit
import numpy as np
import pytest


def sigmoid(x):
    return (1 / (1 + np.exp(-x.astype(np.float32)))).astype(x.dtype)


def test_our_sigmoid_on_every_f16():
    assert lastbit.check(sigmoid, op="sigmoid", format="f16", max_ulp=0.501).exhaustive


def test_the_textbook_softplus_overflows_early():
    with pytest.raises(lastbit.BudgetError, match="infinity"):
        lastbit.check(lambda x: np.log1p(np.exp(x)), op="softplus", format="f32", max_ulp=4, range=(0, 100))
