// The input set tensors@1: sets of tensors, in families aimed at the faults of tensor kernels. Reports name a
// trial by its number, so any change to it is a new version.
#pragma once

#include <bit>
#include <memory>

#include "oracles/inputs/range.h"
#include "oracles/tensors/program.h"

namespace lastbit {

// In the order of family_names.
enum class TrialFamily { uniform, wide, positive, constant, long_rows, cancelling, offset, huge, edge, nan };

struct TensorTrial {
  TrialFamily family;
  uint64_t number;  // Within its family.
  std::shared_ptr<const Program> program;
  TensorMode mode;

  // The inputs that name its outputs.
  [[nodiscard]] BitRange indices() const;
  // Of its inputs: "2x33 and 33x5".
  [[nodiscard]] std::string shapes() const;
  // An input node's elements, each a value of its format.
  [[nodiscard]] std::vector<double> values(size_t node) const;
};

// In ascending order of their indices.
std::vector<TensorTrial> trials_of(std::string_view op, Signature formats, const TensorMode& mode);

// For the experiments too: the side of a shape along which terms are summed, and a shape with that side this
// long and the others small.
size_t summed_side(const TensorOp& op, const Dims& shape, int axis);
Dims resized(const TensorOp& op, const TensorMode& mode, size_t length, size_t others);
// A sum of ones passes 2^11, where f16 stops counting.
constexpr size_t long_length = 3000;

// For a value of that format. It is many times quicker than rounding.
Bits bits_of(const Format& format, double value);
// Likewise, for a finite value of a tensor's format.
inline double value_of(const Format& format, Bits bits) {
  const double size = static_cast<double>(format.significand(bits)) *
                      std::bit_cast<double>(static_cast<Bits>(format.gap_exponent(bits) + 1023) << 52);
  return format.is_negative(bits) ? -size : size;
}

}  // namespace lastbit
