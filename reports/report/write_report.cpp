#include <cmath>

#include "oracles/formats/text.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

Json write(const FindingReport& finding, Signature formats) {
  Json json{{"kind", info(finding.kind).name},
            {"count", finding.count},
            {"ranges", Json::array()},
            {"example", write_example(finding.example, formats)}};
  for (const CountedRange& range : finding.ranges) {
    json["ranges"].push_back({{"first", to_hex(*formats.in, range.first)},
                              {"last", to_hex(*formats.in, range.last)},
                              {"count", range.count}});
  }
  if (finding.kind == Finding::position) json["example"]["body"] = to_hex(*formats.out, finding.body);
  if (finding.fatal()) {
    json["example"]["got"] = nullptr;
    json["reason"] = finding.reason;
  }
  return json;
}

Json write(const InputSetRecord& set, const Format& format) {
  Json json{
      {"generator", set.spec.generator}, {"seed", set.spec.seed}, {"size", set.size}, {"digest", set.digest}};
  if (set.spec.range)
    json["range"] = Json::array({to_hex(format, set.spec.range->low), to_hex(format, set.spec.range->high)});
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

Json write(const Result& result) {
  Json json{{"case", result.name},
            {"target", result.target},
            {"op", result.op},
            {"format", result.formats.name()},
            {"status", status_names[static_cast<size_t>(result.status)]}};
  if (result.status == Status::skipped) {
    json["reason"] = result.reason;
    return json;
  }
  const auto figure = [](const std::optional<Worst>& worst) {
    return worst ? Json(worst->error.value()) : Json();
  };
  const auto example = [&](const std::optional<Worst>& worst) {
    return worst ? write_example(worst->example, result.formats) : Json();
  };
  Json findings = Json::array();
  for (const FindingReport& finding : result.findings) findings.push_back(write(finding, result.formats));
  json.update({{"inputs", result.inputs},
               {"exhaustive", result.exhaustive},
               {"max_ulp", figure(result.worst)},
               {"max_ulp_normal", figure(result.worst_normal)},
               {"max_steps", result.max_steps},
               {"misrounded", result.misrounded},
               {"worst", example(result.worst)},
               {"worst_normal", example(result.worst_normal)},
               {"findings", findings},
               {"causes", Json::array()},
               {"histogram", write(result.histogram)},
               {"probed", result.probed},
               {"contract", {{"length_multiple", result.length_multiple}}},
               {"input_set", write(result.input_set, *result.formats.in)},
               {"build", result.build},
               {"digest", result.digest},
               {"digest_with_nan_bits", result.digest_with_nan_bits},
               {"probe_digest", result.probe_digest},
               {"detail", result.detail}});
  return json;
}

Json write(const Selection& selection) {
  return {{"lib", selection.libraries},
          {"symbol", selection.symbol},
          {"call", selection.call},
          {"name", selection.name},
          {"op", selection.op},
          {"format", selection.format},
          {"length_multiple", selection.length_multiple},
          {"filter", selection.filter.cases},
          {"target", selection.filter.targets},
          {"launcher", selection.launcher},
          {"worker", selection.worker},
          {"env", selection.environment}};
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
  return {{"version", run.version},
          {"started", run.started},
          {"seconds", to_microseconds(run.seconds)},
          {"jobs", run.jobs},
          {"oracle", run.oracle},
          {"judge_target", run.judge_target},
          {"mpfr", run.mpfr},
          {"selection", write(run.selection)},
          {"costs", costs}};
}

template <class Items, class ToLine>
std::string lines(const Items& items, ToLine to_line) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "\n    " : ",\n    ") + to_line(item);
  return text;
}

}  // namespace

Json write_example(const Example& example, Signature formats) {
  return {{"input", {to_hex(*formats.in, example.input)}},
          {"got", to_hex(*formats.out, example.got)},
          {"want", to_hex(*formats.out, example.want)},
          {"length", example.length},
          {"index", example.index}};
}

std::string write_report(const Report& report) {
  const Host& host = report.host;
  const auto member = [](const auto& entry) { return to_text(entry.first) + ": " + to_text(entry.second); };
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
  "input_lists": {},
  "details": {{{}
  }}
}}
)",
      report_schema,
      to_text({{"arch", host.arch}, {"cpu", host.cpu}, {"os", host.os}, {"emulated", host.emulated}}),
      lines(report.results, [](const Result& result) { return to_text(write(result)); }),
      lines(builds, member), to_text(write(report.run)), to_text(report.input_lists),
      lines(report.details, member));
}

}  // namespace lastbit
