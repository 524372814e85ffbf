#include <cmath>

#include "reports/gate/budgets.h"

namespace lastbit {
namespace {

constexpr size_t most_rules = 100'000;

std::optional<uint64_t> read_whole_limit(const Json& object, const char* key) {
  return read_size(object, key) ? std::optional(read_count(object, key)) : std::nullopt;
}

std::string read_range(const Json& object) {
  if (!object.contains("range")) return "";
  if (!object["range"].is_string()) throw Error(R"('range' must be a string such as "-104:-87")");
  auto range = object["range"].get<std::string>();
  std::erase(range, ' ');
  // Bit patterns would mean other values in each format that the rule matches.
  if (range.contains("0x") && !range.contains('p')) throw Error("'range' takes values, not bit patterns");
  ValueRange::parse(find_format("f64"), range);
  return range;
}

Finding read_kind(const std::string& name) {
  std::vector<std::string> names;
  for (const FindingInfo& finding : finding_table) {
    if (finding.name == lower_case(name)) return finding.kind;
    names.emplace_back(finding.name);
  }
  throw unknown_name("finding", name, names);
}

Allowance read_allowance(const Json& json) {
  check_keys(json, "an allowance", {"kind", "range", "max_count", "why"});
  const std::vector<std::string> kinds = read_words(json, "kind");
  if (kinds.size() != 1) throw Error("an allowance needs one 'kind'");
  Allowance allowance{read_kind(kinds[0]), read_range(json), read_whole_limit(json, "max_count")};
  if (FindingReport{allowance.kind}.fatal())
    throw Error("a {} cannot be allowed: it leaves the result incomplete", kinds[0]);
  if (allowance.kind == Finding::undecided)
    throw Error("an undecided input cannot be allowed; leave it out with a range");
  if (allowance.range.empty() && !allowance.max_count)
    throw Error(
        "an allowance needs a 'range' or a 'max_count', so that allowing one does not allow a million");
  return allowance;
}

Rule read_rule(const Json& json) {
  check_keys(
      json, "a rule",
      {"match", "target", "cpu", "os", "arch", "range", "max_ulp", "max_ulp_normal", "max_roundoffs",
       "max_steps", "correctly_rounded", "atol", "rtol", "allow", "forbid", "max_apart", "may_skip", "why"});
  Rule rule{.match = read_words(json, "match"),
            .target = read_words(json, "target"),
            .cpu = read_words(json, "cpu"),
            .os = read_words(json, "os"),
            .arch = read_words(json, "arch"),
            .range = read_range(json),
            .max_ulp = read_size(json, "max_ulp"),
            .max_ulp_normal = read_size(json, "max_ulp_normal"),
            .max_roundoffs = read_size(json, "max_roundoffs"),
            .max_steps = read_whole_limit(json, "max_steps"),
            .correctly_rounded = read_flag(json, "correctly_rounded"),
            .atol = read_size(json, "atol"),
            .rtol = read_size(json, "rtol"),
            .allow = {},
            .forbid = {},
            .max_apart =
                json.value("max_apart", Json()) == "any" ? any_distance : read_whole_limit(json, "max_apart"),
            .may_skip = read_flag(json, "may_skip"),
            .json = json,
            .name = {}};
  if (rule.match.empty()) throw Error(R"(a rule needs 'match', such as "eigen/*/f32" or "*")");
  if (!rule.max_ulp && !rule.max_roundoffs && !rule.max_steps && !rule.correctly_rounded &&
      !rule.has_tolerance()) {
    throw Error(
        "it needs max_ulp, max_roundoffs, max_steps, correctly_rounded, atol or rtol, since it replaces "
        "earlier rules whole");
  }
  if (json.contains("allow") && !json["allow"].is_array()) throw Error("'allow' must be a list");
  for (const Json& allowance : json.value("allow", Json::array()))
    rule.allow.push_back(read_allowance(allowance));
  if (json.value("forbid", Json()) != Json::array()) {
    for (const std::string& kind : read_words(json, "forbid")) rule.forbid.push_back(read_kind(kind));
  }
  return rule;
}

}  // namespace

void Budgets::add_rule(const Json& json, std::string name) {
  rules.push_back(read_rule(json));
  rules.back().name = std::move(name);
}

void Budgets::add_file(const std::filesystem::path& path) {
  files.push_back(path.string());
  read_json_file(path, [&](const Json& json) {
    if (!json.is_object() || !json.value("budgets", Json()).is_array())
      throw Error(R"(it is not a budget file, which is {{"budgets": [...]}})");
    check_keys(json, "a budget file", {"budgets", "$schema", "why"});
    if (json["budgets"].size() > most_rules) throw Error("it has more than {} rules", most_rules);
    for (size_t number = 1; const Json& rule : json["budgets"]) {
      try {
        add_rule(rule, fmt::format("rule {} of {}", number, path.filename().string()));
      } catch (const Error& error) {
        throw Error("rule {}: {}", number, error.what());
      }
      ++number;
    }
  });
}

}  // namespace lastbit
