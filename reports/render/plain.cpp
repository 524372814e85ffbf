#include "reports/render/document.h"
#include "reports/render/words.h"

namespace lastbit {

std::string render_plain(const Document& document, bool all) {
  constexpr size_t few = 20;
  std::string text;
  const auto add_line = [&](std::string_view indent, const std::string& line) {
    text += fmt::format("{}{}\n", indent, printable(line));
  };
  for (const std::string& machine : document.machines) add_line("", machine);
  text += '\n';

  for (const Check::Outcome outcome : {Check::Outcome::fails, Check::Outcome::note, Check::Outcome::passes}) {
    if (document.count(outcome) == 0) continue;
    if (outcome == Check::Outcome::passes && !all && document.count(outcome) > few) {
      text += fmt::format("ok    {}, which --all lists\n\n", with_commas(document.count(outcome)));
      continue;
    }
    const char* mark = outcome == Check::Outcome::fails ? "FAIL" : "ok";
    std::vector<std::vector<std::string>> rows;
    for (const Check& check : document.checks) {
      if (check.outcome != outcome) continue;
      if (check.details.empty()) {
        rows.push_back({fmt::format("{:4}", mark), check.name, check.where, check.summary});
        continue;
      }
      add_line("", fmt::format("{:4}  {}  {}  {}", mark, check.name, check.where, check.summary));
      for (const std::string& detail : check.details) add_line("  ", detail);
      text += '\n';
    }
    if (!rows.empty()) text += columns(rows) + '\n';
  }
  for (const std::string& note : document.notes) add_line("Note: ", note);
  add_line("", document.headline);
  return text;
}

}  // namespace lastbit
