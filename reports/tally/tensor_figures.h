// What a tensor case has beside the figures in ulp, which cancellation can make meaningless.
#pragma once

#include <cstdint>
#include <optional>

#include "oracles/exact/ulps.h"
#include "oracles/formats/format.h"

namespace lastbit {

// What experiments show that a kernel does. Each is empty where none applies, or its outcome is unclear.
struct Behaviour {
  struct Precision {
    uint32_t bits;
    bool at_least;  // The formats let the experiment see no more.
  };

  std::optional<Precision> accumulator;
  std::optional<Precision> operands;
  std::optional<bool> fused;
  std::optional<uint32_t> stops_at;  // Where a long sum of ones stops growing.
};

struct TensorFigures {
  // The largest error over the sum of the terms' magnitudes, in the output's unit roundoff, and where it
  // first is.
  struct Roundoffs {
    Ulps error;
    Bits input;
    Bits got;
    Bits want;
    uint64_t terms;
    std::optional<uint64_t> textbook_bound;
  };

  std::optional<Roundoffs> roundoffs;
  // These two are for reading, and have three digits.
  double max_absolute = 0;
  std::optional<double> share;  // How far a node's own errors move the graph's output. It may be infinite.
  uint64_t overflows = 0;       // Outputs whose exact value is finite, and too large for their format.
  Behaviour behaviour;
};

}  // namespace lastbit
