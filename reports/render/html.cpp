#include "oracles/tensors/graph.h"
#include "page_template.h"  // Made from page.html by CMake.
#include "reports/render/document.h"
#include "reports/render/tensor_words.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

// The largest error in each binade, or -1.
std::vector<double> errors_by_binade(Evidence result) {
  const Format& in = *result->formats.in;
  const std::shared_ptr<const Detail> detail = result.detail();
  const std::vector<BitRange> cells = detail->focus.cells(in);
  std::vector<double> errors(in.binade_count(), -1);
  for (const Detail::CellPeak& peak : detail->peaks) {
    double& error = errors[in.binade(cells.at(peak.cell).first)];
    error = std::max(error, peak.error.value());
  }
  return errors;
}

// First binade, last binade, and the limit.
Json budget_lines(Evidence result, const Budgets& budgets) {
  const Format& in = *result->formats.in;
  Json lines = Json::array();
  for (const auto& [inputs, rule] : budgets.regions(candidate_of(*result.report, *result.result))) {
    if (rule == nullptr) continue;
    for (const std::optional<double>& limit :
         {rule->correctly_rounded ? 0.5 : rule->max_ulp, rule->max_ulp_normal}) {
      if (limit) lines.push_back({in.binade(inputs.first), in.binade(inputs.last), *limit});
    }
  }
  return lines;
}

Json graph_data(Evidence evidence) {
  const std::vector<const Result*> measured = nodes_of(*evidence.report, *evidence.result);
  Json nodes = Json::array();
  for (const Node& node : Graph::parse(evidence->op).nodes)
    nodes.push_back(
        {{"name", node.name}, {"op", node.op}, {"format", node.format->name}, {"operands", node.operands}});
  return {{"nodes", nodes}, {"table", node_table(measured)}};
}

Json page_data(Evidence evidence, const Budgets* budgets) {
  const Result& result = *evidence.result;
  Json json{{"case", result.name}, {"target", result.target}};
  if (!evidence.measured()) {
    json["skipped"] = result.reason;
    return json;
  }
  Json facts = Json::array({Json::array({"inputs", describe_coverage(result)}),
                            Json::array({"misrounded", with_commas(result.misrounded)})});
  for (const auto& [label, worst] : {std::pair("max ulp", result.worst), {"normal", result.worst_normal}}) {
    if (worst && (facts.size() == 2 || worst->example != result.worst->example))
      facts.push_back(
          {label, fmt::format("{}: {}", describe(worst), describe_in_full(result, worst->example))});
  }
  for (const auto& fact : tensor_facts(result)) facts.push_back(fact);
  Json findings = Json::array();
  for (const FindingReport& finding : result.findings) {
    findings.push_back({{"name", info(finding.kind).name}, {"fails", info(finding.kind).fails}});
    facts.push_back({info(finding.kind).name,
                     fmt::format("{}; {}", counted(finding.count, "input"), describe(result, finding))});
  }
  for (const Explanation& cause : result.causes) facts.push_back({"cause", describe(cause)});
  facts.push_back({"replay", evidence.replay_command(std::nullopt)});
  json.update({{"ulp", describe(result.worst)},
               {"normal", describe(result.worst_normal)},
               {"sampled", !result.exhaustive},
               {"findings", findings},
               {"facts", facts},
               {"histogram", result.histogram},
               {"bits", result.digest + result.probe_digest},
               {"plot", result.detail},
               {"bias", result.formats.in->bias}});
  // An integer's parts are already in order, from its lowest value on.
  if (result.formats.in->is_integer())
    json["lowest"] = result.formats.in->binade(result.formats.in->lowest());
  if (result.of_tensors())
    json.update({{"families", family_names}, {"roundoffs", describe_roundoffs(result)}});
  if (result.op.starts_with(Graph::prefix) && !is_node(result.name)) json["graph"] = graph_data(evidence);
  if (budgets != nullptr) json["budget"] = budget_lines(evidence, *budgets);
  return json;
}

}  // namespace

std::string render_html(const Document& document, std::span<const Report> reports, const Budgets* budgets,
                        const History& history) {
  std::map<const Result*, size_t> places;
  Json results = Json::array();
  std::map<std::string, std::vector<double>> plots;
  Json checks = Json::array();
  for (const Check& check : document.checks) {
    Json members = Json::array();
    for (const Evidence& result : check.results) {
      const auto [place, first_time] = places.try_emplace(result.result, results.size());
      members.push_back(place->second);
      if (!first_time) continue;
      results.emplace_back(page_data(result, budgets))["machine"] = result.report - reports.data();
      if (Json nights = history.of(*result.report, *result.result); !nights.is_null())
        results.back()["history"] = std::move(nights);
      if (result.measured() && !plots.contains(result->detail))
        plots[result->detail] = errors_by_binade(result);
    }
    checks.push_back({{"case", check.name},
                      {"where", check.where},
                      {"fails", check.outcome == Check::Outcome::fails},
                      {"summary", check.summary},
                      {"details", check.details},
                      {"results", members}});
  }
  const Json data{{"title", document.title},
                  {"headline", document.headline},
                  {"machines", document.machines},
                  {"notes", document.notes},
                  {"edges", histogram_edges},
                  {"checks", checks},
                  {"results", results},
                  {"plots", plots}};

  // Without a '<', nothing in the data can end its script element.
  std::string safe;
  for (const char letter : to_text(data)) letter == '<' ? safe += "\\u003c" : safe += letter;
  constexpr std::string_view slot = "{{data}}";
  std::string page(page_template);
  return page.replace(page.find(slot), slot.size(), safe);
}

}  // namespace lastbit
