// The faults that an ulp figure cannot express. Renderers and the gate go through this one table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace lastbit {

enum class Finding : uint32_t {
  // A result has at most one of these.
  nan,
  infinity,
  zero_sign,
  flush,
  out_of_range,
  undecided,
  flags,
  bounds_read,
  bounds_write,
  unwritten,
  fp_state,
  nondeterministic,
  crash,
  timeout,
  position,
  cross_lane,
  non_monotonic,
  partial_overflow,
};

struct FindingInfo {
  Finding kind;
  std::string_view name;
  bool fails;  // By default. The others are notes, which good kernels often show.
  std::string_view meaning;
  bool compares = false;  // Whether its example has a second result.
};

constexpr std::array finding_table{
    FindingInfo{Finding::nan, "nan", true, "gives NaN where none is due, or misses one"},
    FindingInfo{Finding::infinity, "infinity", true,
                "gives infinity where none is due, misses one, or has its sign wrong"},
    FindingInfo{Finding::zero_sign, "zero-sign", true, "gives the zero of the other sign"},
    FindingInfo{Finding::flush, "flush", true,
                "takes a subnormal input for zero, or flushes a subnormal result"},
    FindingInfo{Finding::out_of_range, "out-of-range", true, "leaves the op's range"},
    FindingInfo{Finding::undecided, "undecided", true,
                "cannot be judged, since no precision within reach rounds the op's value"},
    FindingInfo{Finding::flags, "flags", true, "raises an exception flag that is not due, or misses one"},
    FindingInfo{Finding::bounds_read, "bounds-read", true, "reads outside its arrays"},
    FindingInfo{Finding::bounds_write, "bounds-write", true, "writes outside its arrays"},
    FindingInfo{Finding::unwritten, "unwritten", true, "leaves output unwritten"},
    FindingInfo{Finding::fp_state, "fp-state", true, "changes the rounding or flush mode"},
    FindingInfo{Finding::nondeterministic, "nondeterministic", true, "gives other bits for the same call",
                true},
    FindingInfo{Finding::crash, "crash", true, "dies"},
    FindingInfo{Finding::timeout, "timeout", true, "hangs"},
    FindingInfo{Finding::position, "position", false,
                "gives other bits at another length, index, alignment or stride, or in place", true},
    FindingInfo{Finding::cross_lane, "cross-lane", false,
                "gives other bits when the neighbouring elements change", true},
    FindingInfo{Finding::non_monotonic, "non-monotonic", false, "steps against the op's direction", true},
    FindingInfo{Finding::partial_overflow, "partial-overflow", false,
                "gives infinity or NaN where a partial sum is too large for f32, and the total is not"},
};

constexpr const FindingInfo& info(Finding kind) { return finding_table[std::to_underlying(kind)]; }

// Whether a probe gave other bits than the sweep.
constexpr bool differs_from_sweep(Finding kind) {
  return info(kind).compares && kind != Finding::non_monotonic;
}

}  // namespace lastbit
