// How requests and their answers are written in messages.
#pragma once

#include "harness/kernels/kernel_json.h"
#include "harness/workers/requests.h"

namespace lastbit {

inline void to_json(nlohmann::json& json, const Input& input) {
  json = input == Input(input.x()) ? nlohmann::json(input.x()) : nlohmann::json(input.arguments);
}
inline void from_json(const nlohmann::json& json, Input& input) {
  json.is_array() ? void(json.get_to(input.arguments)) : void(input = json.get<Bits>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueRange, low, high, nan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputSpec, generator, seed, ranges, listed, search)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, op, format, mode, inputs, oracle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, kind, first, count, probed_apart, alone)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, kind, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Returned, results, faults)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, judge_target, launcher, worker)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BitRange, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, inputs, atol, rtol, max_ulp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Focus, cuts, tolerances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, source, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRef, source, index, focus, visits, lead, suspects, parts, singly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Describe, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measure, subject, unit, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, cpu_seconds, kernel_seconds, mpfr_calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, kernel, mode, layout, arity, inputs, each_alone, tensor_op,
                                   tensor_format)

}  // namespace lastbit
