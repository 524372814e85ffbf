// Works out a tensor case's own figures, a trial at a time.
#pragma once

#include "oracles/reference/reference.h"
#include "oracles/tensors/fast_tensors.h"
#include "reports/tally/tensor_figures.h"

namespace lastbit {

// `fast` is turned to the trial. Returns how often MPFR was asked.
uint64_t raise_figures(const Exact& exact, Oracle oracle, FastTensors& fast, size_t trial,
                       std::span<const uint32_t> got, TensorFigures& figures);

// For a node alone: how far the graph's output moves if this node has the errors of `got`, and no other has
// any.
double share_of(const Exact& exact, FastTensors& fast, size_t trial, std::span<const uint32_t> got);

}  // namespace lastbit
