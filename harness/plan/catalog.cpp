#include "harness/plan/catalog.h"

#include <algorithm>
#include <list>
#include <set>
#include <sstream>

#include "harness/graphs/graph_entries.h"
#include "harness/graphs/policy.h"
#include "harness/kernels/host.h"
#include "harness/plan/sources.h"
#include "harness/workers/requests_json.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

// There are thousands, and they are large: moving them about would take most of a short run.
using Entries = std::list<Entry>;

std::vector<Entry> as_vector(Entries entries) {
  return {std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end())};
}

// Empty if the machine has all of these space-separated features.
std::string why_skipped(const MachineInfo& machine, const std::string& features) {
  std::string missing;
  std::istringstream stream(features);
  for (std::string name; stream >> name;) {
    const auto known = machine.features.find(name);
    if (known == machine.features.end()) {
      throw Error(
          "a kernel needs the CPU feature '{}', which {} does not have; if it is built for another "
          "architecture, use --launcher",
          name, machine.host.arch);
    }
    if (!known->second) missing += " " + name;
  }
  return missing.empty() ? "" : "this CPU lacks" + missing;
}

std::string case_name(const Source& source, const KernelInfo& info) {
  return fmt::format("{}{}{}/{}/{}", info.name, source.variant.empty() ? "" : "+", source.variant, info.op,
                     info.format);
}

Entries entries_of(const Source& source, Worker& worker) {
  const Outcome outcome = worker.ask(Describe{source});
  if (const auto* death = std::get_if<Death>(&outcome))
    throw Error("{} fails while it loads: {}", source.library, death->reason);
  const auto description = std::get<Message>(outcome).body.get<Description>();

  Build build{description.hash, description.file, source.compiler, source.flags, {}};
  for (const KernelInfo& info : description.kernels) {
    if (!info.library.empty()) build.libraries.insert(info.library);
  }
  Entries entries;
  for (KernelInfo info : description.kernels) {
    try {
      const Op& op = find_op(info.op);
      const Signature formats = Signature::parse(info.format);
      info.op = op.name;
      if (op.of_tensors && !info.takes_tensors)
        throw Error("{} is a tensor op, which needs a Python function or the call form 'tensors'", op.name);
      if (!op.of_tensors && Exact(op, formats).op().arity != info.arity && info.arity != 0)
        throw Error("it takes {}, and {} takes {}", counted(info.arity, "argument"), info.op, op.arity);
      ValueRange::parse_each(*formats.in, info.contract.domain, op.arity);
    } catch (const Error& error) {
      throw error.in(fmt::format("kernel '{}' of {}", info.name, source.library));
    }
    entries.push_back({case_name(source, info),
                       {source, entries.size()},
                       info,
                       build,
                       why_skipped(worker.machine(), info.features)});
    entries.back().dependencies = description.dependencies;
  }
  return entries;
}

// A module that this CPU cannot even load is taken to have the cases of those beside it.
Entries skipped_entries(const Source& source, const std::string& reason, const Entries& loaded) {
  const auto folder = [](const Source& module) {
    return std::filesystem::path(module.library).parent_path();
  };
  Entries entries;
  std::set<std::string> names;
  for (const Entry& sibling : loaded) {
    const Source& other = sibling.kernel.source;
    if (folder(other) == folder(source) && other.variant == source.variant &&
        names.insert(sibling.name).second)
      entries.push_back({sibling.name, {source}, sibling.info, {}, reason});
  }
  if (entries.empty()) throw Error("cannot run {}: {}", source.library, reason);
  return entries;
}

Entries all_entries(const std::vector<Source>& sources, Worker& worker) {
  Entries entries;
  for (const Source& source : sources) {
    if (why_skipped(worker.machine(), source.features).empty())
      entries.splice(entries.end(), entries_of(source, worker));
  }
  for (const Source& source : sources) {
    const std::string reason = why_skipped(worker.machine(), source.features);
    if (!reason.empty()) entries.splice(entries.end(), skipped_entries(source, reason, entries));
  }
  return entries;
}

Entries entries_of_graphs(const Selection& selection, const std::vector<Entry>& kernels) {
  if (selection.is_one_kernel() || !selection.op.empty() || !selection.format.empty() ||
      selection.mode != Mode())
    throw Error("a graph names its own ops, formats and shapes, and runs on modules in the default mode");
  Entries entries;
  for (GraphFile& file : read_graphs(selection.graph)) {
    const Format* low = selection.mixed.empty() ? nullptr : &find_low_format(selection.mixed);
    if (low != nullptr) lower_by_policy(file, *low);
    std::ranges::move(graph_entries(file, low != nullptr ? fmt::format("/mixed={}", low->name) : "", kernels),
                      std::back_inserter(entries));
  }
  return entries;
}

// Returns whether the selection's mode is one for this entry.
bool give_mode(const Selection& selection, Entry& entry) {
  const Op& op = find_op(entry.info.op);
  Mode mode = selection.mode;
  if (op.of_tensors
          ? !mode.simplest_for(*Signature::parse(entry.info.format).out).suffix().empty() || mode.flags
          : mode.tensor != TensorMode()) {
    if (selection.op.empty() || find_op(selection.op).name != op.name) return false;
    throw op.of_tensors ? Error("tensor ops are measured in the default mode only")
                        : Error("{} is elementwise, and has no shape, axis or epsilon", op.name);
  }
  if (const TensorOp* tensor = find_tensor_op(op.name)) {
    if (mode.tensor.dims[0] == 0) set_shape(mode.tensor, tensor->usual_shape);
    const int rank = static_cast<int>(dims_of(mode.tensor).size());
    if (mode.tensor.axis == rank - 1 && tensor->form == TensorOp::Form::along_axis) mode.tensor.axis = -1;
    if (mode.tensor.axis < -1 && mode.tensor.axis >= -rank) mode.tensor.axis += rank;
    entry.mode.tensor = mode.tensor;
  } else if (!op.of_tensors) {
    mode.saturate |= entry.info.saturates;
    entry.mode = Exact(op, Signature::parse(entry.info.format), mode).mode();
  }
  entry.name += entry.mode.suffix() + tensor_suffix(entry.mode.tensor);
  return true;
}

// With their modes, which end their names.
Entries entries_of(const Selection& selection, const Request& request, Worker& worker,
                   std::map<std::string, Entries>& loaded) {
  const std::string op = selection.op.empty() ? "*" : find_op(selection.op).name;
  const std::string format = selection.format.empty() ? "*" : Signature::parse(selection.format).name();
  const std::vector<Source> sources = sources_of(selection, request);
  const auto [known, first_time] = loaded.try_emplace(
      nlohmann::json(sources).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  if (first_time) known->second = all_entries(sources, worker);

  if (selection.graph.empty() && !selection.mixed.empty()) throw Error("--mixed goes with --graph");
  if (selection.graph.empty() && selection.mode.tensor != TensorMode() && selection.op.empty())
    throw Error("--shape, --axis and --epsilon go with --op");
  Entries entries =
      selection.graph.empty() ? known->second : entries_of_graphs(selection, as_vector(known->second));
  entries.remove_if([&](Entry& entry) { return !give_mode(selection, entry); });
  std::vector<std::pair<std::string, std::string>> available;
  for (const Entry& entry : entries) available.emplace_back(entry.name, entry.target());
  selection.filter.check(available);
  std::erase_if(entries, [&](const Entry& entry) {
    return !selection.selects(entry.name, entry.target(), entry.info.op, entry.info.format);
  });
  if (entries.empty())
    throw Error("none of these kernels is for {}/{}; `lastbit list` shows them", op, format);
  return entries;
}

}  // namespace

Catalog catalog(const Request& request, Worker& worker) {
  std::map<std::string, Entries> loaded;
  Entries entries;
  for (size_t i = 0; i < request.selections.size(); ++i) {
    try {
      Entries selected = entries_of(request.selections[i], request, worker, loaded);
      for (Entry& entry : selected) entry.selection = i;
      entries.splice(entries.end(), selected);
    } catch (const Error& error) {
      throw error.in(request.selections[i].origin);
    }
  }
  std::set<std::pair<std::string, std::string>> seen;
  for (const Entry& entry : entries) {
    if (!seen.emplace(entry.name, entry.target()).second)
      throw Error("two kernels are both {} on {}; give them different names or variants", entry.name,
                  entry.target());
  }
  request.filter.check({seen.begin(), seen.end()});
  std::erase_if(entries,
                [&](const Entry& entry) { return !request.filter.selects(entry.name, entry.target()); });
  entries.sort([](const Entry& a, const Entry& b) { return a.name < b.name; });
  return {worker.machine().host, as_vector(std::move(entries)),
          nlohmann::json{worker.machine().model, worker.machine().features}.dump()};
}

Catalog kernels_of(const Selection& selection, const Request& request, const WorkerOptions& options) {
  Worker worker(options);
  return {worker.machine().host, as_vector(all_entries(sources_of(selection, request), worker))};
}

WorkerOptions prepare_workers(const Launch& launch, WorkerOptions options) {
  if (!(options.timeout > 0)) throw Error("--timeout takes a number of seconds above zero");
  for (const std::string& variable : launch.environment) {
    const size_t equals = variable.find('=');
    if (equals == 0 || equals == std::string::npos) throw Error("--env takes NAME=VALUE, not '{}'", variable);
    setenv(variable.substr(0, equals).c_str(), variable.c_str() + equals + 1, 1);
  }
  options.setup.launcher = launch.launcher;
  if (!launch.launcher.empty()) options.setup.worker = program_path().parent_path() / "lastbit-worker";
  if (!launch.worker.empty()) options.setup.worker = std::filesystem::absolute(launch.worker);
  return options;
}

}  // namespace lastbit
