#include "reports/report/case_filter.h"

#include <fnmatch.h>

#include <algorithm>

#include "oracles/support/error.h"

namespace lastbit {

bool any_matches(const std::vector<std::string>& patterns, const std::string& name) {
  return patterns.empty() ||
         std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, name); });
}

bool matches(const std::string& pattern, const std::string& name) {
  if (pattern == name) return true;
  return pattern.find_first_of("*?[\\") != std::string::npos &&
         fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string without_mode(const std::string& name) {
  return name.substr(0, std::min({name.find("/rounding="), name.find("/ftz="), name.find("/overflow="),
                                  name.find("/shape="), name.find("/mixed="), name.find("/node=")}));
}

std::string without_node(const std::string& name) { return name.substr(0, name.find("/node=")); }

bool CaseFilter::selects(const std::string& name, const std::string& target) const {
  return (any_matches(cases, name) || any_matches(cases, without_mode(name)) ||
          any_matches(cases, without_node(name))) &&
         any_matches(targets, target);
}

void CaseFilter::check(const std::vector<std::pair<std::string, std::string>>& available) const {
  const auto finds_any = [&](const CaseFilter& filter) {
    return std::ranges::any_of(available,
                               [&](const auto& pair) { return filter.selects(pair.first, pair.second); });
  };
  if (available.empty()) throw Error("there are no cases");
  for (const std::string& pattern : cases) {
    if (!finds_any({{pattern}, {}}))
      throw Error("no case matches '{}'; cases are named like {}", pattern, available[0].first);
  }
  std::vector<std::string> known;
  for (const auto& [name, target] : available) {
    if (!std::ranges::contains(known, target)) known.push_back(target);
  }
  for (const std::string& pattern : targets) {
    if (!finds_any({{}, {pattern}})) throw unknown_name("target", pattern, known);
  }
  if (!finds_any(*this)) throw Error("none of these cases is built for this target");
}

}  // namespace lastbit
