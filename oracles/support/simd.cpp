#include "oracles/support/simd.h"

#include <hwy/targets.h>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

// Taken once, since choosing a target hides the others.
const std::vector<int64_t>& available() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::string name_of(int64_t target) {
  const std::string name = lower_case(hwy::TargetName(target));
  return name == "avx3" ? "avx512" : name;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const int64_t target : available()) names.push_back(name_of(target));
  return names;
}

void use_simd_target(std::string_view name) {
  for (const int64_t target : available()) {
    // Despite its name, this is Highway's one way to pin a target.
    if (name_of(target) == name) return hwy::SetSupportedTargetsForTest(target);
  }
  throw unknown_name("judge target", name, simd_targets());
}

}  // namespace lastbit
