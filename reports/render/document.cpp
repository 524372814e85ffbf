#include "reports/render/document.h"

#include "oracles/formats/text.h"
#include "reports/render/tensor_words.h"
#include "reports/render/words.h"

namespace lastbit {

Document begin_document(std::string title, std::span<const Report> reports) {
  Document document{std::move(title)};
  for (const Report& report : reports)
    document.machines.push_back(fmt::format("{}: {}{}{}", report.path, describe(report.host),
                                            report.shards ? "; " : "", describe_missing_shards(report)));
  return document;
}

std::string label_of(Evidence result, std::span<const Report> reports) {
  return reports.size() > 1 ? fmt::format("{}:{}", result.report->path, result->target) : result->target;
}

Document results_document(std::span<const Report> reports, const CaseFilter& filter) {
  Document document = begin_document("lastbit results", reports);
  document.columns = {"report",     "cpu",        "case",        "target",         "status",
                      "inputs",     "exhaustive", "max_ulp",     "max_ulp_normal", "max_steps",
                      "misrounded", "findings",   "worst_input", "max_roundoffs"};
  const auto figure = [](const std::optional<Worst>& worst) {
    return worst ? Json(worst->error.value()) : Json();
  };
  for (const Report& report : reports) {
    for (const Evidence& result : results_of(report)) {
      if (!filter.selects(result->name, result->target)) continue;
      Check& check = document.checks.emplace_back(
          Check{.name = result->name, .where = label_of(result, reports), .results = {result}});
      check.cells = {report.path, report.host.cpu, result->name, result->target,
                     status_names[static_cast<size_t>(result->status)]};
      if (!result.measured()) {
        check.outcome = Check::Outcome::skipped;
        check.summary = result->reason;
        continue;
      }
      check.cells.insert(
          check.cells.end(),
          {result->inputs, result->exhaustive, figure(result->worst), figure(result->worst_normal),
           result->max_steps, result->misrounded, finding_names(*result.result),
           result->worst ? to_hex(*result->formats.in, result->worst->example.input, result->arity()) : "",
           result->tensor && result->tensor->roundoffs ? Json(result->tensor->roundoffs->error.value())
                                                       : Json()});
      check.summary = describe_accuracy(*result.result);
      for (const FindingReport& finding : result->findings) {
        check.details.push_back(fmt::format("{} at {}: {}", info(finding.kind).name,
                                            counted(finding.count, "input"),
                                            describe(*result.result, finding)));
        if (info(finding.kind).fails) check.outcome = Check::Outcome::note;
      }
      for (const auto& fact : tensor_facts(*result.result)) check.details.push_back(fact[0] + ": " + fact[1]);
      for (const Explanation& cause : result->causes) check.details.push_back(describe(cause));
      // Without a budget, only a death is a failure.
      if (result->status == Status::incomplete) check.outcome = Check::Outcome::fails;
    }
  }
  document.headline =
      fmt::format("{}: {} with findings that a gate fails, {} incomplete, {} skipped",
                  counted(document.checks.size(), "result"), document.count(Check::Outcome::note),
                  document.count(Check::Outcome::fails), document.count(Check::Outcome::skipped));
  return document;
}

}  // namespace lastbit
