// The faults that an ulp figure cannot express. Renderers and the gate go through this one table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lastbit {

enum class Finding : uint32_t { nan, infinity, zero_sign, flush, position, crash, timeout };

struct FindingInfo {
  Finding kind;
  std::string_view name;
  bool fails;  // By default. The others are notes, which good kernels often show.
  std::string_view meaning;
};

constexpr std::array finding_table{
    FindingInfo{Finding::nan, "nan", true, "gives NaN where none is due, or misses one"},
    FindingInfo{Finding::infinity, "infinity", true,
                "gives infinity where none is due, misses one, or has its sign wrong"},
    FindingInfo{Finding::zero_sign, "zero-sign", true, "gives the zero of the other sign"},
    FindingInfo{Finding::flush, "flush", true,
                "takes a subnormal input for zero, or flushes a subnormal result"},
    FindingInfo{Finding::position, "position", false,
                "gives other bits in an array's tail than in its vector body"},
    FindingInfo{Finding::crash, "crash", true, "dies"},
    FindingInfo{Finding::timeout, "timeout", true, "hangs"},
};

constexpr const FindingInfo& info(Finding kind) { return finding_table[static_cast<size_t>(kind)]; }

}  // namespace lastbit
