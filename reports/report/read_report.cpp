#include <algorithm>

#include "oracles/formats/text.h"
#include "reports/report/report_file.h"
#include "reports/report/tensor_json.h"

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

Example read_example(const Json& json, const Result& result) {
  const auto [in, out] = result.formats;
  const uint64_t length = read_count(json, "length");
  const uint64_t index = read_count(json, "index");
  const uint64_t offset = json.contains("offset") ? read_count(json, "offset") : 0;
  if (index >= length || length > block_size || offset >= 64)
    throw Error("an example lies outside its array");
  Example example{{},
                  json.at("got").is_null() ? 0 : read_bits(json.at("got"), *out),
                  read_bits(json.at("want"), *out),
                  {static_cast<uint16_t>(length), static_cast<uint8_t>(offset),
                   static_cast<Neighbours>(
                       read_choice(json.value("neighbours", Json("own")), "neighbours", neighbours_names)),
                   static_cast<Placement>(
                       read_choice(json.value("placement", Json("usual")), "placement", placement_names))},
                  static_cast<uint32_t>(index)};
  for (size_t i = 0, arity = result.arity(); i < arity; ++i)
    example.input[i] = read_bits(json.at("input").at(i), *in);
  return example;
}

Bits read_flags(const Json& names) {
  Bits flags = 0;
  for (const Json& name : names) flags |= Bits{1} << read_choice(name, "flag", flag::names);
  return flags;
}

FindingReport read_finding(const Json& json, const Result& result) {
  const Signature formats = result.formats;
  FindingReport finding{
      static_cast<Finding>(read_choice(json.at("kind"), "finding", finding_table, &FindingInfo::name)),
      read_count(json, "count"),
      {},
      read_example(json.at("example"), result)};
  for (const Json& range : read_list(json, "ranges")) {
    finding.ranges.push_back({read_bits(range.at("first"), *formats.in),
                              read_bits(range.at("last"), *formats.in), read_count(range, "count")});
  }
  const Json& example = json.at("example");
  if (info(finding.kind).compares) finding.other = read_bits(example.at("other"), *formats.out);
  if (finding.kind == Finding::flags)
    finding.other = read_flags(example.at("wrong")) << 8 | read_flags(example.at("raised"));
  if (finding.fatal()) finding.reason = json.at("reason");
  return finding;
}

std::optional<Worst> read_worst(const Json& figure, const Json& example, const Result& result) {
  if (figure.is_null()) return std::nullopt;
  if (figure.get<double>() < 0) throw Error("an error in ulp is negative");
  return Worst{Ulps::nearest(figure.get<double>()), read_example(example, result)};
}

InputSetRecord read_input_set(const Json& json, const Format& format) {
  InputSetRecord set{
      {json.at("generator"), read_count(json, "seed")}, read_count(json, "size"), json.at("digest")};
  for (const Json& range : json.value("ranges", Json::array()))
    set.spec.ranges.push_back(
        {read_bits(range.at("low"), format), read_bits(range.at("high"), format), range.at("nan")});
  if (json.contains("search")) set.spec.search = read_count(json, "search");
  return set;
}

Result read_result(const Json& json) {
  Result result{json.at("case"), json.at("target"), json.at("op"),
                Signature::parse(json.at("format").get<std::string>()),
                static_cast<Status>(read_choice(json.at("status"), "status", status_names))};
  result.mode = read_selection(json.at("mode")).mode;
  if (find_op(result.op).of_tensors) result.formats = result.formats.indexed();
  if (result.status == Status::skipped) {
    result.reason = json.at("reason");
    return result;
  }
  result.build = json.at("build");
  json.at("contract").get_to(result.contract);
  result.input_set = read_input_set(json.at("input_set"), *result.formats.in);
  if (!result.input_set.spec.ranges.empty() && result.input_set.spec.ranges.size() != result.arity())
    throw Error("{} has the wrong number of ranges", result.name);
  result.inputs = read_count(json, "inputs");
  result.exhaustive = json.at("exhaustive");
  result.unjudged = read_count(json, "unjudged");
  result.probed = read_count(json, "probed");
  result.searched = read_count(json, "searched");
  result.worst = read_worst(json.at("max_ulp"), json.at("worst"), result);
  result.worst_normal = read_worst(json.at("max_ulp_normal"), json.at("worst_normal"), result);
  result.max_steps = read_count(json, "max_steps");
  result.misrounded = read_count(json, "misrounded");
  for (const Json& bin : read_list(json, "histogram")) {
    result.histogram[histogram_bin(bin.at(bin.contains("from") ? "from" : "to").get<int64_t>())] =
        read_count(bin, "count");
  }
  for (const Json& finding : read_list(json, "findings"))
    result.findings.push_back(read_finding(finding, result));
  for (const Json& cause : read_list(json, "causes")) {
    result.causes.push_back(
        {static_cast<Cause>(read_choice(cause.at("kind"), "cause", cause_table, &CauseInfo::name)),
         cause.value("bits", 0U), read_count(cause, "inputs"), read_count(cause, "explained")});
  }
  result.digest = json.at("digest");
  result.digest_with_nan_bits = json.at("digest_with_nan_bits");
  result.probe_digest = json.at("probe_digest");
  result.detail = json.at("detail");
  if (result.of_tensors()) read_tensor_fields(json, result);
  return result;
}

Request read_request(const Json& json) {
  const auto list = [&](const char* key) { return json.at(key).get<std::vector<std::string>>(); };
  Request request{
      {}, {list("filter"), list("target")}, {json.at("launcher"), json.at("worker"), list("env")}};
  for (const Json& selection : read_list(json, "suite"))
    request.selections.push_back(read_selection(selection));
  return request;
}

RunRecord read_run(const Json& json) {
  RunRecord run{json.at("version"), json.at("started"),      json.at("seconds"), json.at("jobs"),
                json.at("oracle"),  json.at("judge_target"), json.at("mpfr")};
  for (const Json& cost : read_list(json, "costs")) {
    run.costs.push_back({cost.at("op"), cost.at("format"), cost.at("cpu_seconds"), cost.at("kernel_seconds"),
                         read_count(cost, "mpfr_calls")});
  }
  run.request = read_request(json.at("request"));
  return run;
}

// The library would turn 1.5 or 1e300 into some integer.
void check_whole_numbers(const Json& json, std::string_view key) {
  const bool real = key.starts_with("max_") || key.ends_with("seconds") || key == "share" || key == "epsilon";
  if (json.is_number_float() && !real) throw Error("'{}' must be a whole number", key);
  if (!json.is_structured() || key == "details") return;
  for (auto part = json.begin(); part != json.end(); ++part)
    check_whole_numbers(*part, json.is_object() ? std::string_view(part.key()) : key);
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
  check_whole_numbers(json, "");
  const Json& host = json.at("host");
  Report report{{host.at("arch"), host.at("cpu"), host.at("os"), host.at("emulated")},
                read_run(json.at("run"))};
  for (const auto& [hash, build] : json.at("builds").items()) {
    report.builds[hash] = {hash, build.at("file"), build.at("compiler"), build.at("flags"),
                           build.at("libraries").get<std::set<std::string>>()};
  }
  for (const auto& [key, detail] : json.at("details").items()) report.details[key] = detail;

  json.at("input_lists").get_to(report.input_lists);
  if (json.contains("shards")) {
    const Json& shards = json["shards"];
    report.shards = {read_count(shards, "count"), shards.at("present").get<std::set<uint64_t>>(),
                     shards.at("cpu"), shards.at("kernels"), shards.at("plan")};
  }
  if (json.contains("pieces")) json["pieces"].get_to(report.pieces);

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
