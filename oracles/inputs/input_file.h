// Inputs as text: one on each line, and "[f32]" before those that are for one format only.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "oracles/formats/input.h"

namespace lastbit {

constexpr size_t most_listed_inputs = 1 << 18;

// Those for this format that have this many arguments, sorted and without repeats. Errors name the line.
std::vector<Input> read_inputs(std::string_view text, const Format& format, size_t arity);

// By format and arity.
using InputLists = std::map<std::pair<const Format*, size_t>, std::set<Input>>;
std::string write_inputs(const InputLists& inputs);

}  // namespace lastbit
