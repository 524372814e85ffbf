#include "oracles/support/error.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace lastbit {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t substitution = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({substitution, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

Error unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& choices) {
  const auto distance = [&](const std::string& choice) { return edit_distance(lower_case(name), choice); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::max<size_t>(1, name.size() / 3)) {
    return Error("unknown {} '{}'; did you mean '{}'?", what, name, *nearest);
  }
  return Error("unknown {} '{}'; the choices are {}", what, name, fmt::join(choices, " "));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += parts.back().size();
  }
  return parts;
}

}  // namespace lastbit
