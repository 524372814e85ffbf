#include "harness/plan/catalog.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/kernels/host.h"
#include "oracles/support/error.h"
#include "reports/report/files.h"
#include "reports/report/json.h"

namespace lastbit {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = "modules.json";

std::string why_skipped(std::string_view features) {
  const std::string missing = missing_features(features);
  return missing.empty() ? "" : "this CPU lacks " + missing;
}

std::string case_name(const Source& source, const KernelInfo& info) {
  return fmt::format("{}{}{}/{}/{}", info.name, source.variant.empty() ? "" : "+", source.variant, info.op,
                     info.format);
}

std::vector<Entry> entries_of(const Source& source, Worker& worker) {
  const Outcome outcome = worker.ask(Describe{source});
  if (const auto* death = std::get_if<Death>(&outcome))
    throw Error("{} fails while it loads: {}", source.library, death->reason);
  const auto description = std::get<Message>(outcome).body.get<Description>();

  // macOS keeps its system libraries in a cache, not in files.
  const std::string contents =
      fs::exists(description.path) ? read_file(description.path) : description.path + this_host().cpu;
  Build build{digest_of(contents).hex(),
              fs::path(description.path).filename().string(),
              source.compiler,
              source.flags,
              {}};
  for (const KernelInfo& info : description.kernels) {
    if (!info.library.empty()) build.libraries.insert(info.library);
  }
  std::vector<Entry> entries;
  for (const KernelInfo& info : description.kernels) {
    entries.push_back(
        {case_name(source, info), {source, entries.size()}, info, build, why_skipped(info.features)});
  }
  return entries;
}

// A module that this CPU cannot even load is taken to have the cases of those beside it.
std::vector<Entry> skipped_entries(const Source& source, const std::vector<Entry>& loaded) {
  std::map<std::string, Entry> entries;
  for (const Entry& sibling : loaded) {
    if (fs::path(sibling.kernel.source.library).parent_path() != fs::path(source.library).parent_path())
      continue;
    entries[sibling.name] = {sibling.name, {source}, sibling.info, {}, why_skipped(source.features)};
  }
  if (entries.empty()) throw Error("cannot run {}: {}", source.library, why_skipped(source.features));
  std::vector<Entry> list;
  for (const auto& [name, entry] : entries) list.push_back(entry);
  return list;
}

}  // namespace

std::vector<Source> built_in_sources() {
  const fs::path folder = program_path().parent_path() / "kernels";
  if (!fs::is_directory(folder))
    throw Error("the built-in kernels are not in {}; build them, or use --lib", folder.string());
  std::vector<Source> sources;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), fs::directory_iterator())) {
    std::ranges::copy(module_sources(path), std::back_inserter(sources));
  }
  return sources;
}

std::vector<Source> module_sources(const fs::path& path) {
  if (!fs::is_directory(path)) return {{path.string()}};
  if (!fs::exists(path / manifest_name)) {
    throw Error("{} has no {}; it is not a folder made by lastbit_add_kernels()", path.string(),
                manifest_name);
  }
  return read_json_file(path / manifest_name, [&](const Json& manifest) {
    std::vector<Source> sources;
    for (const Json& module : manifest) {
      sources.push_back({(path / module.at("library").get<std::string>()).string(), module.at("target"),
                         module.at("variant"), module.at("features"), module.at("compiler"),
                         module.at("flags")});
    }
    return sources;
  });
}

std::vector<Entry> catalog(const std::vector<Source>& sources, const CaseFilter& filter,
                           const WorkerOptions& options) {
  Worker worker(options);
  std::vector<Entry> entries;
  for (const Source& source : sources) {
    if (why_skipped(source.features).empty())
      std::ranges::move(entries_of(source, worker), std::back_inserter(entries));
  }
  for (const Source& source : sources) {
    if (!why_skipped(source.features).empty())
      std::ranges::move(skipped_entries(source, entries), std::back_inserter(entries));
  }

  std::set<std::pair<std::string, std::string>> seen;
  for (const Entry& entry : entries) {
    if (!seen.emplace(entry.name, entry.target()).second) {
      throw Error("two kernels are both {} on {}; give them different names or variants", entry.name,
                  entry.target());
    }
  }
  filter.check({seen.begin(), seen.end()});
  std::erase_if(entries, [&](const Entry& entry) { return !filter.selects(entry.name, entry.target()); });
  std::ranges::stable_sort(entries, {}, &Entry::name);
  return entries;
}

}  // namespace lastbit
