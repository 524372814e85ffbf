"""Sends f16 values through TensorFlow's graph optimiser as constants, which it folds, or past it.

On Apple Silicon, TensorFlow 2.9 turned such a constant's value into its bits. tensorflow_constants.json runs both.
"""

from typing import Any

import tensorflow as tf


def through_graph(values: Any, optimise: bool) -> Any:
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = not optimise
    config.graph_options.rewrite_options.min_graph_nodes = -1
    if not optimise:
        config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    array = values.numpy()
    with tf.Graph().as_default(), tf.compat.v1.Session(config=config) as session:
        return session.run(tf.constant(array) * tf.fill(array.shape, tf.constant(1, tf.float16)))


def optimised(values: Any) -> Any:
    return through_graph(values, optimise=True)


def plain(values: Any) -> Any:
    return through_graph(values, optimise=False)
