// Inputs as text: a value on each line, and "[f32]" before those that are for one format only.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

constexpr size_t most_listed_inputs = 1 << 18;

// Those for this format, sorted and without repeats. Errors name the line.
std::vector<Bits> read_inputs(std::string_view text, const Format& format);

std::string write_inputs(const std::map<const Format*, std::set<Bits>>& inputs);

}  // namespace lastbit
