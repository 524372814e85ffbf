#include "reports/diff/dumps.h"

#include "oracles/inputs/value_file.h"
#include "oracles/support/error.h"

namespace lastbit {

DumpDifference compare_dumps(const std::array<std::string, 2>& names, const Format& format, bool nan_bits,
                             size_t most_listed) {
  constexpr uint64_t part_size = 8192;
  const ValueFile left(names[0], format, 1);
  const ValueFile right(names[1], format, 1);
  if (left.rows() != right.rows())
    throw Error("{} has {} values, but {} has {}", names[0], left.rows(), names[1], right.rows());
  DumpDifference found{names, &format, left.rows()};
  uint64_t farthest = 0;
  for (uint64_t first = 0; first < found.size; first += part_size) {
    const std::vector<Bits> a = left.read(first, std::min(part_size, found.size - first));
    const std::vector<Bits> b = right.read(first, a.size());
    if (a == b) continue;
    for (size_t i = 0; i < a.size(); ++i) {
      if (a[i] == b[i]) continue;
      const int nans = (format.is_nan(a[i]) ? 1 : 0) + (format.is_nan(b[i]) ? 1 : 0);
      found.only_nan_bits += nans == 2 ? 1 : 0;
      found.one_nan += nans == 1 ? 1 : 0;
      if (nans == 2 && !nan_bits) continue;
      const DumpDifference::At at{first + i, {a[i], b[i]}};
      if (++found.differing <= most_listed) found.first.push_back(at);
      if (nans == 0 && format.steps_between(a[i], b[i]) > farthest)
        std::tie(farthest, found.farthest) = std::pair(format.steps_between(a[i], b[i]), at);
    }
  }
  return found;
}

}  // namespace lastbit
