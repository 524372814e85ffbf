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
      sources.back().environment = read_words(module, "environment");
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

Source one_source(const Selection& selection) {
  if (!selection.can_be_found_again() && !selection.served)
    throw Error("recorded outputs have no kernel to call");
  if (selection.served || !selection.python.empty()) {
    const size_t colon = selection.python.rfind(':');
    if (!selection.served &&
        (colon == std::string::npos || selection.python.find_first_of("\t\n") != std::string::npos))
      throw Error("--python takes module:function or file.py:function, not '{}'", selection.python);
    if (!selection.libraries.empty()) throw Error("--python takes no --lib");
    if (selection.mode.flags) throw Error("--flags needs a kernel in a shared library");
    Source source{.library = selection.python, .tensors = selection.tensors};
    source.symbol_info =
        describe_kernel(selection, selection.served ? "kernel" : selection.python.substr(colon + 1));
    source.symbol_info.served = true;
    if (!selection.served)
      source.interpreter = selection.interpreter.empty() ? "python3" : selection.interpreter;
    return source;
  }
  if (selection.libraries.size() != 1) throw Error("--symbol takes one --lib");
  if (selection.call.empty())
    throw Error(
        "--symbol needs --call, such as scalar or in,out,n; lastbit never guesses how to call a function");
  return {.library = selection.libraries[0],
          .symbol = selection.symbol,
          .call = selection.call,
          .symbol_info = describe_kernel(selection, selection.symbol)};
}

// The variables that hold NumPy, PyTorch, oneDNN, MKL and XLA to each level of x86-64.
std::vector<std::string> dispatch_levels() {
  if (this_host().arch != "x86_64") return {};
  const std::string wide =
      "AVX512F,AVX512CD,AVX512_KNL,AVX512_KNM,AVX512_SKX,AVX512_CLX,AVX512_CNL,AVX512_ICL,AVX512_SPR,X86_V4";
  const auto level = [](const char* start, const char* torch, const char* dnn, const char* mkl,
                        const std::string& off) {
    return fmt::format(
        "{0} ATEN_CPU_CAPABILITY={1} ONEDNN_MAX_CPU_ISA={2} MKL_ENABLE_INSTRUCTIONS={3} "
        "XLA_FLAGS=--xla_cpu_max_isa={3} "
        "NPY_DISABLE_CPU_FEATURES={4}",
        start, torch, dnn, mkl, off);
  };
  return {level("sse4 sse4.2", "default", "SSE41", "SSE4_2", "AVX,F16C,FMA3,AVX2,X86_V3," + wide),
          level("avx2 avx2 fma", "avx2", "AVX2", "AVX2", wide),
          level("avx512 avx512f avx512dq avx512bw avx512vl", "avx512", "AVX512_CORE", "AVX512", "")};
}

// A name, and then any CPU features and variables.
Source on_target(Source source, const std::string& definition) {
  const std::vector<std::string_view> words = split(definition, " ");
  if (words.empty() || words[0].contains('='))
    throw Error(
        "--define-target takes a name, then features and variables, as in 'fast avx2 LEVEL=2', not '{}'",
        definition);
  source.target = words[0];
  for (const std::string_view word : std::span(words).subspan(1))
    word.contains('=') ? void(source.environment.emplace_back(word))
                       : void(source.features.append(" ").append(word));
  return source;
}

}  // namespace

KernelInfo describe_kernel(const Selection& selection, const std::string& usual_name) {
  if (selection.op.empty()) throw Error("{} needs --op, such as exp", usual_name);
  if (selection.format.empty()) throw Error("{} needs --format, such as f32", usual_name);
  if (find_op(selection.op).of_tensors && (usual_name == "--save-inputs" || !selection.outputs.empty()))
    throw Error("tensor ops need a kernel to call; only elementwise ones can be recorded");
  return {.name = selection.name.empty() ? usual_name : selection.name,
          .op = find_op(selection.op).name,
          .format = selection.format,
          .contract = selection.contract,
          .arity = static_cast<uint32_t>(find_op(selection.op).arity)};
}

std::vector<Source> sources_of(const Selection& selection, const Request& request) {
  if (selection.python.empty() &&
      (!selection.interpreter.empty() || (!selection.tensors.empty() && !selection.served)))
    throw Error("--interpreter and --tensors go with --python");
  std::vector<Source> sources;
  if (selection.is_one_kernel()) {
    std::vector<std::string> targets = selection.defined_targets;
    if (targets.empty()) {
      // Each level costs an import, so only those that --target asks for.
      if (!selection.python.empty()) targets = dispatch_levels();
      std::erase_if(targets, [&](const std::string& level) {
        const auto asks = [&](const CaseFilter& filter) {
          return !filter.targets.empty() && any_matches(filter.targets, level.substr(0, level.find(' ')));
        };
        return !asks(request.filter) && !asks(selection.filter);
      });
      targets.emplace_back("native");
    }
    for (const std::string& definition : targets)
      sources.push_back(on_target(one_source(selection), definition));
    return sources;
  }
  if (selection.contract != Contract() || !selection.call.empty() || !selection.name.empty() ||
      !selection.defined_targets.empty())
    throw Error(
        "a name, a call, a contract and defined targets go with --symbol or --python; a module has its own");
  const fs::path loader =
      request.launch.worker.empty() ? program_path() : fs::absolute(request.launch.worker);
  for (const std::string& path : selection.libraries.empty() ? built_in_folders(loader) : selection.libraries)
    sources.append_range(module_sources(path));
  return sources;
}

}  // namespace lastbit
