#include "reports/render/history.h"

#include "reports/render/words.h"
#include "reports/report/report_file.h"

namespace lastbit {

void History::add(const Report& report) {
  paths_.push_back(report.path);
  for (const Result& result : report.results) {
    if (result.status != Status::complete) continue;
    Night night{{}, result.input_set.digest, result.digest + result.probe_digest};
    if (result.tensor ? result.tensor->roundoffs.has_value() : result.worst.has_value())
      night.error = (result.tensor ? result.tensor->roundoffs->error : result.worst->error).value();
    nights_[{describe(report.host), result.name, result.target}].emplace(report.run.started,
                                                                         std::pair(paths_.size() - 1, night));
  }
}

Json History::of(const Report& report, const Result& result) const {
  const auto found = nights_.find({describe(report.host), result.name, result.target});
  if (found == nights_.end() || found->second.size() < 2) return {};
  Json history{{"nights", Json::array()}};
  // Bits can be compared only on the same inputs.
  std::map<std::string, std::string> latest_bits;
  for (const auto& [started, entry] : found->second) {
    const auto& [file, night] = entry;
    const auto [latest, other_inputs] = latest_bits.try_emplace(night.inputs, night.bits);
    const bool changed = std::exchange(latest->second, night.bits) != night.bits;
    if (changed && !history.contains("changed"))
      history["changed"] = fmt::format("{} ({})", started, paths_[file]);
    history["nights"].push_back({started.substr(0, 10), night.error ? Json(*night.error) : Json(),
                                 changed                                  ? "changed"
                                 : other_inputs && latest_bits.size() > 1 ? "other inputs"
                                                                          : ""});
  }
  return history;
}

std::vector<Report> read_nights(const std::vector<std::string>& files, History& history) {
  std::vector<Report> reports;
  std::map<std::string, std::string> latest_days;
  const auto day_of = [](const Report& report) { return report.run.started.substr(0, 10); };
  for (const std::string& file : files) {
    const Report& report = reports.emplace_back(read_report_file(file));
    history.add(report);
    std::string& latest = latest_days[describe(report.host)];
    latest = std::max(latest, day_of(report));
    std::erase_if(reports,
                  [&](const Report& other) { return day_of(other) < latest_days[describe(other.host)]; });
  }
  return reports;
}

}  // namespace lastbit
