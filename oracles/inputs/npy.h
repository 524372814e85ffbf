// The header of NumPy's .npy files.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

struct NpyHeader {
  std::vector<uint64_t> shape;
  bool big_endian = false;
};

// It leaves the stream at the data. Throws unless that is of this format, in C's order. A format that NumPy
// lacks is stored as bytes or as unsigned integers.
NpyHeader read_npy_header(std::istream& file, const Format& format);
std::string npy_header(const Format& format, uint64_t rows, size_t columns);

}  // namespace lastbit
