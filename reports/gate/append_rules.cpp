#include "reports/gate/accept.h"

namespace lastbit {
namespace {

struct ListEnd {
  size_t after_last_token;
  size_t bracket;
};

// In a file that has already been read as budgets. The JSON library keeps no positions.
ListEnd find_list_end(std::string_view text) {
  int depth = 0;
  size_t after_last_token = 0;
  bool in_budgets = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '/') {
      i = text[i + 1] == '/' ? std::min(text.find_first_of("\r\n", i), text.size())
                             : text.find("*/", i + 2) + 1;
      continue;
    }
    if (letter == '"') {
      const size_t start = i;
      for (++i; text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
      if (depth == 1) in_budgets = parse_json(text.substr(start, i + 1 - start)) == "budgets";
    }
    if (letter == '[' || letter == '{') ++depth;
    if ((letter == ']' || letter == '}') && --depth == 1 && in_budgets) return {after_last_token, i};
    if (std::isspace(static_cast<unsigned char>(letter)) == 0) after_last_token = i + 1;
  }
  throw Error("the budget file has no list of budgets");
}

// As people write JSON on one line.
std::string spaced(const Json& json) {
  if (!json.is_structured())
    return json.is_number_float() ? fmt::format("{}", json.get<double>()) : to_text(json);
  std::string text;
  for (const auto& item : json.items()) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ",
                        json.is_object() ? to_text(item.key()) + ": " : "", spaced(item.value()));
  }
  return json.is_object() ? "{" + text + "}" : "[" + text + "]";
}

}  // namespace

std::string append_rules(std::string text, const std::vector<Json>& rules) {
  if (rules.empty()) return text;
  const ListEnd end = find_list_end(text);
  const std::string newline = text.contains("\r\n") ? "\r\n" : "\n";
  std::string lines;
  for (const Json& rule : rules)
    lines += fmt::format("{}{}  {}", lines.empty() ? "" : ",", newline, spaced(rule));

  // After any comment that follows the last rule.
  const size_t place = text.find_last_not_of(" \t\r\n", end.bracket - 1) + 1;
  const bool bracket_on_its_own_line = text.find('\n', place) < end.bracket;
  text.insert(place, lines + (bracket_on_its_own_line ? "" : newline));
  if (text[end.after_last_token - 1] != '[') text.insert(end.after_last_token, ",");
  return text;
}

}  // namespace lastbit
