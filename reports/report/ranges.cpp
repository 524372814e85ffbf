#include "reports/report/ranges.h"

#include <algorithm>

namespace lastbit {

std::vector<CountedRange> join_ranges(const Format& format, const std::vector<CountedRange>& parts) {
  constexpr size_t most_ranges = 8;
  if (parts.empty()) return {};
  const auto gap_before = [&](size_t i) -> uint64_t {
    const bool same_sign = format.is_negative(parts[i].first) == format.is_negative(parts[i - 1].last);
    return same_sign ? format.binade(parts[i].first) - format.binade(parts[i - 1].last) : UINT64_MAX;
  };
  std::vector<uint64_t> gaps;
  for (size_t i = 1; i < parts.size(); ++i) gaps.push_back(gap_before(i));
  std::ranges::sort(gaps, std::greater());
  const uint64_t bridged = gaps.size() < most_ranges ? 1 : std::max<uint64_t>(gaps[most_ranges - 1], 1);

  std::vector<CountedRange> ranges{parts.front()};
  for (size_t i = 1; i < parts.size(); ++i) {
    if (gap_before(i) > bridged) {
      ranges.push_back(parts[i]);
    } else {
      ranges.back().last = parts[i].last;
      ranges.back().count += parts[i].count;
    }
  }
  return ranges;
}

}  // namespace lastbit
