// Runs a program's nodes on real kernels.
#pragma once

#include "harness/workers/unit_runner.h"
#include "oracles/tensors/program.h"
#include "oracles/tensors/trials.h"

namespace lastbit {

// As kernels take them. Each value is one of the format.
Bytes stored(const Format& format, std::span<const double> values);

struct Performed {
  std::vector<uint32_t> outputs;
  Faults faults = 0;
};

// What an output that is never written reads as.
uint32_t unwritten_bits(const Format& format, Placement placement);

class Performer {
 public:
  Performer(const Contestant& contestant, Heartbeat& heartbeat)
      : contestant_(contestant), heartbeat_(heartbeat) {}

  // `values` has those of the nodes that the program is fed, by node.
  Performed run(const Program& program, std::vector<Bytes> values, Placement placement = Placement::usual);

  [[nodiscard]] uint64_t kernel_ticks() const { return kernel_ticks_; }

 private:
  TensorResult run_node(const Program& program, size_t number, const std::vector<Bytes>& values,
                        Placement placement);

  const Contestant& contestant_;
  Heartbeat& heartbeat_;
  uint64_t kernel_ticks_ = 0;
};

}  // namespace lastbit
