#include <cmath>

#include "oracles/formats/text.h"
#include "reports/report/report_file.h"
#include "reports/report/tensor_json.h"

namespace lastbit {
namespace {

Json write(const FindingReport& finding, const Result& result) {
  const Signature formats = result.formats;
  Json json{{"kind", info(finding.kind).name},
            {"count", finding.count},
            {"ranges", Json::array()},
            {"example", write_example(finding.example, result)}};
  for (const CountedRange& range : finding.ranges) {
    json["ranges"].push_back({{"first", to_hex(*formats.in, range.first)},
                              {"last", to_hex(*formats.in, range.last)},
                              {"count", range.count}});
  }
  if (info(finding.kind).compares) json["example"]["other"] = to_hex(*formats.out, finding.other);
  if (finding.kind == Finding::flags)
    json["example"].update(
        {{"raised", flag::names_of(finding.other)}, {"wrong", flag::names_of(finding.other >> 8)}});
  if (finding.fatal()) {
    json["example"]["got"] = nullptr;
    json["reason"] = finding.reason;
  }
  return json;
}

Json write(const InputSetRecord& set, const Format& format) {
  Json json{
      {"generator", set.spec.generator}, {"seed", set.spec.seed}, {"size", set.size}, {"digest", set.digest}};
  for (const ValueRange& range : set.spec.ranges)
    json["ranges"].push_back(
        {{"low", to_hex(format, range.low)}, {"high", to_hex(format, range.high)}, {"nan", range.nan}});
  if (set.spec.search > 0) json["search"] = set.spec.search;
  return json;
}

// The bins that are not empty. The outer two have one end only.
Json write(const Histogram& histogram) {
  Json bins = Json::array();
  for (size_t i = 0; i < histogram.size(); ++i) {
    if (histogram[i] == 0) continue;
    Json& bin = bins.emplace_back(Json::object());
    if (i > 0) bin["from"] = histogram_edges[i - 1];
    if (i < histogram_edges.size()) bin["to"] = histogram_edges[i] - 1;
    bin["count"] = histogram[i];
  }
  return bins;
}

Json write(const Mode& mode) {
  Selection selection;
  selection.mode = mode;
  return write_selection(selection);
}

Json write(const Result& result) {
  Json json{{"case", result.name},
            {"target", result.target},
            {"op", result.op},
            {"format", result.formats.name()},
            {"mode", write(result.mode)},
            {"status", status_names[std::to_underlying(result.status)]}};
  if (result.status == Status::skipped) {
    json["reason"] = result.reason;
    return json;
  }
  const auto figure = [](const std::optional<Worst>& worst) {
    return worst ? Json(worst->error.value()) : Json();
  };
  const auto example = [&](const std::optional<Worst>& worst) {
    return worst ? write_example(worst->example, result) : Json();
  };
  Json findings = Json::array();
  for (const FindingReport& finding : result.findings) findings.push_back(write(finding, result));
  Json causes = Json::array();
  for (const Explanation& cause : result.causes) {
    Json& entry = causes.emplace_back(
        Json{{"kind", info(cause.kind).name}, {"inputs", cause.inputs}, {"explained", cause.explained}});
    if (cause.bits > 0) entry["bits"] = cause.bits;
  }
  json.update({{"inputs", result.inputs},
               {"exhaustive", result.exhaustive},
               {"max_ulp", figure(result.worst)},
               {"max_ulp_normal", figure(result.worst_normal)},
               {"max_steps", result.max_steps},
               {"misrounded", result.misrounded},
               {"worst", example(result.worst)},
               {"worst_normal", example(result.worst_normal)},
               {"findings", findings},
               {"causes", causes},
               {"histogram", write(result.histogram)},
               {"unjudged", result.unjudged},
               {"probed", result.probed},
               {"searched", result.searched},
               {"contract", result.contract},
               {"input_set", write(result.input_set, *result.formats.in)},
               {"build", result.build},
               {"digest", result.digest},
               {"digest_with_nan_bits", result.digest_with_nan_bits},
               {"probe_digest", result.probe_digest},
               {"detail", result.detail}});
  if (result.of_tensors()) write_tensor_fields(result, json);
  return json;
}

Json write(const Request& request) {
  Json suite = Json::array();
  for (const Selection& selection : request.selections) suite.push_back(write_selection(selection));
  return {{"suite", suite},
          {"filter", request.filter.cases},
          {"target", request.filter.targets},
          {"launcher", request.launch.launcher},
          {"worker", request.launch.worker},
          {"env", request.launch.environment}};
}

double to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

Json write(const RunRecord& run) {
  Json costs = Json::array();
  for (const Cost& cost : run.costs) {
    costs.push_back({{"op", cost.op},
                     {"format", cost.format},
                     {"cpu_seconds", to_microseconds(cost.cpu_seconds)},
                     {"kernel_seconds", to_microseconds(cost.kernel_seconds)},
                     {"mpfr_calls", cost.mpfr_calls}});
  }
  return {
      {"version", run.version}, {"started", run.started},        {"seconds", to_microseconds(run.seconds)},
      {"jobs", run.jobs},       {"oracle", run.oracle},          {"judge_target", run.judge_target},
      {"mpfr", run.mpfr},       {"request", write(run.request)}, {"costs", costs}};
}

template <class Items, class ToLine>
std::string lines(const Items& items, ToLine to_line) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "\n    " : ",\n    ") + to_line(item);
  return text;
}

}  // namespace

Json write_input(const Input& input, const Result& result) {
  Json arguments = Json::array();
  for (size_t i = 0; i < result.arity(); ++i) arguments.push_back(to_hex(*result.formats.in, input[i]));
  return arguments;
}

Json write_example(const Example& example, const Result& result) {
  const Layout& layout = example.layout;
  Json json{{"input", write_input(example.input, result)},
            {"got", to_hex(*result.formats.out, example.got)},
            {"want", to_hex(*result.formats.out, example.want)},
            {"length", layout.length},
            {"index", example.index}};
  if (layout.offset != 0) json["offset"] = layout.offset;
  if (layout.neighbours != Neighbours::own)
    json["neighbours"] = neighbours_names[static_cast<size_t>(layout.neighbours)];
  if (layout.placement != Placement::usual)
    json["placement"] = placement_names[static_cast<size_t>(layout.placement)];
  return json;
}

std::string write_report(const Report& report) {
  const Host& host = report.host;
  const auto member = [](const auto& entry) { return to_text(entry.first) + ": " + to_text(entry.second); };
  std::string shards;
  if (const std::optional<Shards>& own = report.shards)
    shards = fmt::format("\n  \"shards\": {},", to_text({{"count", own->count},
                                                         {"present", own->present},
                                                         {"cpu", own->cpu},
                                                         {"kernels", own->kernels},
                                                         {"plan", own->plan}}));
  if (!report.pieces.empty()) shards += fmt::format("\n  \"pieces\": {},", to_text(report.pieces));
  std::map<std::string, Json> builds;
  for (const auto& [hash, build] : report.builds) {
    builds[hash] = {{"file", build.file},
                    {"compiler", build.compiler},
                    {"flags", build.flags},
                    {"libraries", build.libraries}};
  }
  return fmt::format(
      R"({{
  "schema": "{}",
  "host": {},
  "results": [{}
  ],
  "builds": {{{}
  }},
  "run": {},
  "input_lists": {},{}
  "details": {{{}
  }}
}}
)",
      report_schema,
      to_text({{"arch", host.arch}, {"cpu", host.cpu}, {"os", host.os}, {"emulated", host.emulated}}),
      lines(report.results, [](const Result& result) { return to_text(write(result)); }),
      lines(builds, member), to_text(write(report.run)), to_text(report.input_lists), shards,
      lines(report.details, member));
}

}  // namespace lastbit
