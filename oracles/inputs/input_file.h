// Lists of inputs in files.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "oracles/formats/input.h"

namespace lastbit {

constexpr size_t most_listed_inputs = 1 << 18;

// Those for this format that have this many arguments, sorted and without repeats. For a file of text, `text`
// is its contents, which a pipe gives only once.
std::vector<Input> read_inputs(const std::string& name, const std::string& text, const Format& format,
                               size_t arity);

// By format and arity.
using InputLists = std::map<std::pair<const Format*, size_t>, std::set<Input>>;
std::string write_inputs(const InputLists& inputs);

}  // namespace lastbit
