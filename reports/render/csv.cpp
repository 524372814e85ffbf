#include <fmt/ranges.h>

#include "reports/render/document.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

std::string field(const Json& cell) {
  if (!cell.is_string()) return cell.is_null() ? "" : to_text(cell);
  std::string text = printable(cell.get<std::string>());
  // A spreadsheet would take these for the start of a formula.
  const size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").contains(text[first])) text.insert(0, 1, '\'');
  if (text.find_first_of("\",;") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string render_csv(const Document& document) {
  std::string text = fmt::format("{}\n", fmt::join(document.columns, ","));
  for (const Check& check : document.checks) {
    std::vector<std::string> fields(document.columns.size());
    std::ranges::transform(check.cells, fields.begin(), field);
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

}  // namespace lastbit
