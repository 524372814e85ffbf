#include "reports/render/document.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

// GitHub takes 65,536 characters in a comment.
constexpr size_t room = 60'000;

// Inside a code span nothing is markup, a link or a mention. Its fence is longer than any run of backticks.
std::string fence_for(std::string_view text, size_t shortest) {
  std::string fence(shortest, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

std::string code(std::string_view raw) {
  if (raw.empty()) return "";
  const std::string text = printable(raw);
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

// A bar ends a table's cell even inside a code span, unless it is escaped; a backslash could undo that.
std::string cell(std::string_view raw) {
  std::string text;
  for (const char letter : raw)
    text += letter == '|' ? "\\|" : letter == '\\' ? "＼" : std::string(1, letter);
  return code(text);
}

std::string render_failure(const Check& check) {
  std::string lines = printable(check.summary) + '\n';
  for (const std::string& detail : check.details) lines += printable(detail) + '\n';
  return fmt::format("\n**Fails:** {0} on {1}\n\n{2}\n{3}{2}\n", code(check.name), code(check.where),
                     fence_for(lines, 3), lines);
}

}  // namespace

std::string render_markdown(const Document& document) {
  std::string text = fmt::format("## {}\n\n**{}**\n\n", document.title, document.headline);
  for (const std::string& machine : document.machines) text += fmt::format("- {}\n", code(machine));
  size_t left_out = 0;
  const auto add = [&](const std::string& part) {
    const bool fits = text.size() + part.size() <= room;
    left_out += fits ? 0 : 1;
    if (fits) text += part;
  };

  for (const Check& check : document.checks) {
    if (check.outcome == Check::Outcome::fails) add(render_failure(check));
  }
  if (!document.notes.empty()) text += '\n';
  for (const std::string& note : document.notes) add(fmt::format("- Note: {}\n", code(note)));
  for (const auto& [outcome, heading] : {std::pair(Check::Outcome::note, "Worth a look"),
                                         {Check::Outcome::passes, "The rest"},
                                         {Check::Outcome::skipped, "Skipped"}}) {
    if (document.count(outcome) == 0) continue;
    text +=
        fmt::format("\n<details{}><summary>{}: {}</summary>\n\n| Case | Where | Result |\n|---|---|---|\n",
                    outcome == Check::Outcome::note || document.checks.size() <= 20 ? " open" : "", heading,
                    with_commas(document.count(outcome)));
    for (const Check& check : document.checks) {
      if (check.outcome == outcome)
        add(fmt::format("| {} | {} | {} |\n", cell(check.name), cell(check.where), cell(check.summary)));
    }
    text += "\n</details>\n";
  }
  if (left_out > 0)
    text +=
        fmt::format("\n{} did not fit; the other output forms have them all.\n", counted(left_out, "item"));
  return text;
}

}  // namespace lastbit
