// Selects results by glob patterns on their case and target.
#pragma once

#include <string>
#include <vector>

namespace lastbit {

// As in the shell, but * also matches "/". A name always matches itself.
bool matches(const std::string& pattern, const std::string& name);

// Whether the list is empty, or one of its patterns matches.
bool any_matches(const std::vector<std::string>& patterns, const std::string& name);

std::string without_mode(const std::string& name);
// A node's case is named as its graph's, and then "/node=NAME".
std::string without_node(const std::string& name);
inline bool is_node(const std::string& name) { return without_node(name) != name; }

// A pattern without a mode selects a case in every mode.
struct CaseFilter {
  // An empty list selects everything.
  std::vector<std::string> cases;
  std::vector<std::string> targets;

  [[nodiscard]] bool selects(const std::string& name, const std::string& target) const;

  // Throws if a pattern matches none of these pairs of case and target, or all of them together do not.
  void check(const std::vector<std::pair<std::string, std::string>>& available) const;
};

}  // namespace lastbit
