#include "harness/plan/sources.h"

#include "harness/kernels/host.h"

namespace lastbit {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = "modules.json";

// A folder made by lastbit_add_kernels(), or one module.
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

// They lie beside the program that will load them.
std::vector<std::string> built_in_folders(const fs::path& loader) {
  const fs::path folder = loader.parent_path() / "kernels";
  if (!fs::is_directory(folder))
    throw Error("the built-in kernels are not in {}; build them, or use --lib", folder.string());
  const std::set<fs::path> sorted{fs::directory_iterator(folder), fs::directory_iterator()};
  return {sorted.begin(), sorted.end()};
}

Source symbol_source(const Selection& selection) {
  if (selection.libraries.size() != 1) throw Error("--symbol takes one --lib");
  if (selection.call.empty())
    throw Error(
        "--symbol needs --call, such as scalar or in,out,n; lastbit never guesses how to call a function");
  if (selection.op.empty()) throw Error("--symbol needs --op, such as exp");
  if (selection.format.empty()) throw Error("--symbol needs --format, such as f32");
  const KernelInfo info{.name = selection.name.empty() ? selection.symbol : selection.name,
                        .op = selection.op,
                        .format = selection.format,
                        .contract = selection.contract,
                        .arity = static_cast<uint32_t>(find_op(selection.op).arity)};
  return {.library = selection.libraries[0],
          .symbol = selection.symbol,
          .call = selection.call,
          .symbol_info = info};
}

}  // namespace

std::vector<Source> sources_of(const Selection& selection, const Launch& launch) {
  if (!selection.symbol.empty()) return {symbol_source(selection)};
  const fs::path loader = launch.worker.empty() ? program_path() : fs::absolute(launch.worker);
  std::vector<Source> sources;
  for (const std::string& path :
       selection.libraries.empty() ? built_in_folders(loader) : selection.libraries) {
    std::ranges::copy(module_sources(path), std::back_inserter(sources));
  }
  return sources;
}

}  // namespace lastbit
