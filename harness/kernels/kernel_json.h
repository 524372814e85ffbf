// How kernels and their calls are written in messages. Apart, since it is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/kernels/kernel.h"

namespace lastbit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TensorMode, dims, axis, epsilon, seed, only_uniform, multiple, ranged, low,
                                   high)

inline void to_json(nlohmann::json& json, const Mode& mode) {
  json = {mode.rounding ? static_cast<int>(*mode.rounding) : -1, mode.ftz, mode.saturate, mode.flags};
  if (mode.tensor != TensorMode()) json.push_back(mode.tensor);
}
inline void from_json(const nlohmann::json& json, Mode& mode) {
  mode = {json.at(0).get<int>() < 0 ? std::nullopt : std::optional(json.at(0).get<Rounding>()), json.at(1),
          json.at(2), json.at(3)};
  if (json.size() > 4) json[4].get_to(mode.tensor);
}
inline void to_json(nlohmann::json& json, const Layout& layout) { json = layout.code(); }
inline void from_json(const nlohmann::json& json, Layout& layout) { layout = Layout::of_code(json); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, name, op, format, features, library, contract, saturates, form,
                                   arity, changes_fp_state_on_loading, takes_tensors, served)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Batch, layout, mode, arity, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TensorCall, shapes, axis, epsilon, fill, guarded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, library, target, variant, features, compiler, flags, symbol, call,
                                   symbol_info, environment, interpreter, tensors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, file, hash, kernels, dependencies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Host, arch, cpu, os, emulated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MachineInfo, host, model, features)

}  // namespace lastbit
