// Values as text: a row on each line, perhaps under a header, and "[f32]" before rows for one format only.
#pragma once

#include <functional>
#include <span>
#include <streambuf>
#include <string>

#include "oracles/formats/format.h"

namespace lastbit {

// `column` picks one, by its name in the header or its number from 1. Errors name the line.
void read_rows(std::streambuf& text, const Format& format, const std::string& column,
               const std::function<void(std::span<const Bits>)>& on_row);

}  // namespace lastbit
