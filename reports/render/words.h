// How figures, values and examples read, in every renderer.
#pragma once

#include <string>
#include <vector>

#include "reports/report/report.h"

namespace lastbit {

// Control characters become '?', so that a user's text can neither start a line nor steer a terminal. So does
// what XML cannot hold.
std::string printable(std::string_view text);

std::string with_commas(uint64_t number);
// "1 input", "2,048 inputs".
std::string counted(uint64_t count, std::string_view noun);

std::string describe(Ulps error);
// "-" if there is none.
std::string describe(const std::optional<Worst>& worst);
std::string describe(const Host& host);

// "1.5 (0x3fc00000)".
std::string with_bits(const Format& format, Bits bits);
std::string with_bits(const Format& format, const Input& input, size_t arity);
std::string describe_range(const Format& format, Bits first, Bits last);

// "rsqrt(1e-40) = inf, not 1.0000027e+20".
std::string describe(const Result& result, const Example& example);
std::string describe(const Result& result, const FindingReport& finding);

// "input 1e-40 (0x000116c2), got inf (0x7f800000), want 1.0000027e+20 (0x60ad790b)".
std::string describe_in_full(const Result& result, const Example& example);
// " at length 7, in place"; empty for the sweep's.
std::string describe(const Layout& layout);
// "rounds toward zero: this model explains all 12 wrong results among 65,536".
std::string describe(const Explanation& cause);

// "shards 2, 5 of 8 are missing"; empty if none is.
std::string describe_missing_shards(const Report& report);
// "65,536 inputs, exhaustive".
std::string describe_coverage(const Result& result);
// "3.5 ulp (flush), sampled".
std::string describe_accuracy(const Result& result);

// "flush, position, truncation": its findings and causes.
std::string finding_names(const Result& result);

// Left-aligned, two spaces apart, each row on a line after `indent`.
std::string columns(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "");

}  // namespace lastbit
