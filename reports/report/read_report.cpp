#include <algorithm>

#include "oracles/formats/text.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

Bits read_bits(const Json& json, const Format& format) {
  const std::optional<Bits> bits = parse_bits(format, json.get<std::string>());
  if (!bits) throw Error("{} is not an {} bit pattern", to_text(json), format.name);
  return *bits;
}

const Json& read_list(const Json& object, const char* key) {
  if (!object.at(key).is_array()) throw Error("'{}' must be a list", key);
  return object.at(key);
}

// The place in `table` of the entry that has this name.
template <class Table, class NameOf = std::identity>
size_t read_choice(const Json& json, std::string_view what, const Table& table, NameOf name_of = {}) {
  const auto name = json.get<std::string>();
  const auto entry = std::ranges::find(table, name, name_of);
  if (entry == table.end()) throw Error("this version knows no {} called {}", what, to_text(json));
  return static_cast<size_t>(entry - table.begin());
}

Example read_example(const Json& json, Signature formats) {
  const Example example{read_bits(json.at("input").at(0), *formats.in),
                        json.at("got").is_null() ? 0 : read_bits(json.at("got"), *formats.out),
                        read_bits(json.at("want"), *formats.out),
                        static_cast<uint32_t>(read_count(json, "length")),
                        static_cast<uint32_t>(read_count(json, "index"))};
  if (example.index >= example.length || example.length > block_size)
    throw Error("an example lies outside its array");
  return example;
}

FindingReport read_finding(const Json& json, Signature formats) {
  FindingReport finding{
      static_cast<Finding>(read_choice(json.at("kind"), "finding", finding_table, &FindingInfo::name)),
      read_count(json, "count"),
      {},
      read_example(json.at("example"), formats)};
  for (const Json& range : read_list(json, "ranges")) {
    finding.ranges.push_back({read_bits(range.at("first"), *formats.in),
                              read_bits(range.at("last"), *formats.in), read_count(range, "count")});
  }
  if (finding.kind == Finding::position)
    finding.body = read_bits(json.at("example").at("body"), *formats.out);
  if (finding.fatal()) finding.reason = json.at("reason");
  return finding;
}

std::optional<Worst> read_worst(const Json& figure, const Json& example, Signature formats) {
  if (figure.is_null()) return std::nullopt;
  if (figure.get<double>() < 0) throw Error("an error in ulp is negative");
  return Worst{Ulps::nearest(figure.get<double>()), read_example(example, formats)};
}

InputSetRecord read_input_set(const Json& json, const Format& format) {
  InputSetRecord set{
      {json.at("generator"), read_count(json, "seed")}, read_count(json, "size"), json.at("digest")};
  if (json.contains("range"))
    set.spec.range = {read_bits(json["range"].at(0), format), read_bits(json["range"].at(1), format)};
  return set;
}

Result read_result(const Json& json) {
  Result result{json.at("case"), json.at("target"), json.at("op"),
                Signature::parse(json.at("format").get<std::string>()),
                static_cast<Status>(read_choice(json.at("status"), "status", status_names))};
  if (result.status == Status::skipped) {
    result.reason = json.at("reason");
    return result;
  }
  result.build = json.at("build");
  result.length_multiple = static_cast<uint32_t>(read_count(json.at("contract"), "length_multiple"));
  result.input_set = read_input_set(json.at("input_set"), *result.formats.in);
  result.inputs = read_count(json, "inputs");
  result.exhaustive = json.at("exhaustive");
  result.probed = read_count(json, "probed");
  result.worst = read_worst(json.at("max_ulp"), json.at("worst"), result.formats);
  result.worst_normal = read_worst(json.at("max_ulp_normal"), json.at("worst_normal"), result.formats);
  result.max_steps = read_count(json, "max_steps");
  result.misrounded = read_count(json, "misrounded");
  for (const Json& bin : read_list(json, "histogram")) {
    result.histogram[histogram_bin(bin.at(bin.contains("from") ? "from" : "to").get<int64_t>())] =
        read_count(bin, "count");
  }
  for (const Json& finding : read_list(json, "findings"))
    result.findings.push_back(read_finding(finding, result.formats));
  result.digest = json.at("digest");
  result.digest_with_nan_bits = json.at("digest_with_nan_bits");
  result.probe_digest = json.at("probe_digest");
  result.detail = json.at("detail");
  return result;
}

Selection read_selection(const Json& json) {
  const auto list = [&](const char* key) { return json.at(key).get<std::vector<std::string>>(); };
  return {list("lib"),
          json.at("symbol"),
          json.at("call"),
          json.at("name"),
          json.at("op"),
          json.at("format"),
          json.at("length_multiple"),
          {list("filter"), list("target")},
          json.at("launcher"),
          json.at("worker"),
          list("env")};
}

RunRecord read_run(const Json& json) {
  RunRecord run{json.at("version"), json.at("started"),      json.at("seconds"), json.at("jobs"),
                json.at("oracle"),  json.at("judge_target"), json.at("mpfr")};
  for (const Json& cost : read_list(json, "costs")) {
    run.costs.push_back({cost.at("op"), cost.at("format"), cost.at("cpu_seconds"), cost.at("kernel_seconds"),
                         read_count(cost, "mpfr_calls")});
  }
  run.selection = read_selection(json.at("selection"));
  return run;
}

void check_schema(const Json& json) {
  const bool named = json.is_object() && json.contains("schema") && json["schema"].is_string();
  const std::string schema = named ? json["schema"].get<std::string>() : "";
  if (!schema.starts_with("lastbit-report/")) throw Error("it is not a lastbit report");
  if (schema != report_schema)
    throw Error("its schema is {}, and this lastbit reads {}; use a newer one", to_text(schema),
                report_schema);
}

}  // namespace

Report read_report(const Json& json) {
  check_schema(json);
  const Json& host = json.at("host");
  Report report{{host.at("arch"), host.at("cpu"), host.at("os"), host.at("emulated")},
                read_run(json.at("run"))};
  for (const auto& [hash, build] : json.at("builds").items()) {
    report.builds[hash] = {hash, build.at("file"), build.at("compiler"), build.at("flags"),
                           build.at("libraries").get<std::set<std::string>>()};
  }
  for (const auto& [key, detail] : json.at("details").items()) report.details[key] = detail;

  json.at("input_lists").get_to(report.input_lists);

  std::set<std::pair<std::string, std::string>> seen;
  for (const Json& entry : read_list(json, "results")) {
    const Result& result = report.results.emplace_back(read_result(entry));
    if (!seen.emplace(result.name, result.target).second)
      throw Error("{} on {} stands twice", result.name, result.target);
    if (result.status != Status::skipped &&
        !(report.details.contains(result.detail) && report.builds.contains(result.build))) {
      throw Error("the detail or the build of {} is missing", result.name);
    }
  }
  return report;
}

Report read_report_file(const std::filesystem::path& path) {
  Report report = read_json_file(path, read_report);
  report.path = path.string();
  return report;
}

}  // namespace lastbit
