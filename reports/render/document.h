// What `show`, `diff` and `gate` have to say, in one shape that every output form can render.
#pragma once

#include <span>

#include "reports/diff/diff.h"
#include "reports/diff/dumps.h"
#include "reports/gate/gate.h"
#include "reports/render/history.h"

namespace lastbit {

struct Check {
  enum class Outcome { fails, note, passes, skipped };

  std::string name;   // Of the case.
  std::string where;  // Its targets, and its reports if there are several.
  Outcome outcome = Outcome::passes;
  std::string summary{};
  std::vector<std::string> details{};
  std::vector<Evidence> results{};
  std::vector<Json> cells{};  // One for each of the document's columns.
};

struct Document {
  std::string title;
  std::string headline{};
  std::vector<std::string> machines{};
  std::vector<std::string> columns{};
  std::vector<Check> checks{};
  std::vector<std::string> notes{};

  [[nodiscard]] size_t count(Check::Outcome outcome) const {
    return static_cast<size_t>(std::ranges::count(checks, outcome, &Check::outcome));
  }
};

// A document with a line on each report's machine.
Document begin_document(std::string title, std::span<const Report> reports);

// "avx2", or "amd.json:avx2" among several reports.
std::string label_of(Evidence result, std::span<const Report> reports);

Document results_document(std::span<const Report> reports, const CaseFilter& filter);

Document gate_document(std::span<const Report> reports, const Verdict& verdict);
Json gate_json(const Verdict& verdict);

// A comparison, and whether it fails the command.
struct Judged {
  Comparison comparison;
  bool fails;
  std::string reason{};  // What the budgets have to say.
};

Document diff_document(std::span<const Report> reports, const std::vector<Judged>& comparisons,
                       size_t most_examples);
Json diff_json(std::span<const Report> reports, const std::vector<Judged>& comparisons, size_t most_examples);

Document dumps_document(const DumpDifference& found);
Json dumps_json(const DumpDifference& found);

// Failures and notes in full. Passes too if they are few, or if `all`.
std::string render_plain(const Document& document, bool all);
// Short enough for a comment on a pull request.
std::string render_markdown(const Document& document);
std::string render_junit(const Document& document);
std::string render_csv(const Document& document);
// One file that works offline. Any budgets are drawn in.
std::string render_html(const Document& document, std::span<const Report> reports, const Budgets* budgets,
                        const History& history = {});

}  // namespace lastbit
