#include "reports/report/request.h"

#include "oracles/inputs/input_set.h"
#include "oracles/tensors/graph.h"

namespace lastbit {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_entries = 10'000;

// Every key but the mode's three words, with its member.
template <class Self, class Visitor>
void each_key(Self& selection, Visitor visit) {
  visit("lib", selection.libraries);
  visit("symbol", selection.symbol);
  visit("call", selection.call);
  visit("python", selection.python);
  visit("interpreter", selection.interpreter);
  visit("tensors", selection.tensors);
  visit("served", selection.served);
  visit("outputs", selection.outputs);
  visit("define_target", selection.defined_targets);
  visit("name", selection.name);
  visit("op", selection.op);
  visit("format", selection.format);
  visit("axis", selection.mode.tensor.axis);
  visit("epsilon", selection.mode.tensor.epsilon);
  visit("graph", selection.graph);
  visit("mixed", selection.mixed);
  visit("filter", selection.filter.cases);
  visit("target", selection.filter.targets);
  visit("domain", selection.contract.domain);
  visit("over_read", selection.contract.over_read);
  visit("alignment", selection.contract.alignment);
  visit("length_multiple", selection.contract.length_multiple);
  visit("in_place", selection.contract.in_place);
  visit("ftz", selection.mode.ftz);
  visit("flags", selection.mode.flags);
  visit("inputs", selection.inputs.set);
  visit("range", selection.inputs.range);
  visit("seed", selection.inputs.seed);
  visit("extra_inputs", selection.inputs.extra);
  visit("search_inputs", selection.inputs.search);
}

void read_key(const Json& json, const char* key, std::vector<std::string>& words) {
  words = read_words(json, key);
}
void read_key(const Json& json, const char* key, bool& flag) { flag = read_flag(json, key); }
void read_key(const Json& json, const char* key, uint64_t& count) { count = read_count(json, key); }
void read_key(const Json& json, const char* key, uint32_t& count) {
  count = static_cast<uint32_t>(std::min<uint64_t>(read_count(json, key), UINT32_MAX));
}
void read_key(const Json& json, const char* key, int& number) { number = read_axis(json, key); }

void read_key(const Json& json, const char* key, double& number) { number = read_size(json, key).value(); }

void read_key(const Json& json, const char* key, std::string& word) {
  if (!json[key].is_string()) throw Error("'{}' must be a string", key);
  word = json[key];
}

Json all_keys(const Selection& selection) {
  Json json;
  each_key(selection, [&](const char* key, const auto& value) { json[key] = value; });
  json["rounding"] =
      selection.mode.rounding ? Json(rounding_names[static_cast<size_t>(*selection.mode.rounding)]) : Json();
  json["shape"] = dims_text(dims_of(selection.mode.tensor));
  json["overflow"] = selection.mode.saturate ? "saturate" : "default";
  return json;
}

// A library that is not there is left for the loader to find by its name.
void anchor_paths(Selection& selection, const fs::path& folder) {
  for (std::string& library : selection.libraries) {
    if (library.contains('/') || fs::exists(folder / library)) library = folder / library;
  }
  if (selection.python.contains(".py:")) selection.python = folder / selection.python;
  if (selection.interpreter.contains('/')) selection.interpreter = folder / selection.interpreter;
  if (!selection.graph.empty()) selection.graph = folder / selection.graph;
  InputChoice& inputs = selection.inputs;
  if (!inputs.extra.empty()) inputs.extra = folder / inputs.extra;
  if (inputs.set != "search" && inputs.set != "uniform" && !InputSpec::find_generator(inputs.set) &&
      fs::exists(folder / inputs.set))
    inputs.set = folder / inputs.set;
}

void expand(Json entry, std::vector<Selection>& selections) {
  for (const char* key : {"op", "format", "rounding", "ftz", "overflow", "shape", "axis", "graph", "mixed"}) {
    if (!entry.contains(key) || !entry[key].is_array()) continue;
    const Json values = entry[key];
    if (values.empty() || std::ranges::any_of(values, &Json::is_structured))
      throw Error("'{}' must be one value, or a list of one or more", key);
    for (const Json& value : values) {
      entry[key] = value;
      expand(entry, selections);
    }
    return;
  }
  if (selections.size() == most_entries)
    throw Error("a suite has at most {} entries, with its lists written out", most_entries);
  selections.push_back(read_selection(entry));
  if (!selections.back().can_be_found_again()) throw Error("'outputs' and 'served' have no place in a suite");
}

}  // namespace

bool Selection::selects(const std::string& case_name, const std::string& target, const std::string& its_op,
                        const std::string& its_format) const {
  return filter.selects(case_name, target) && (op.empty() || find_op(op).name == its_op) &&
         (format.empty() || Signature::parse(format).name() == its_format);
}

Rounding find_rounding(std::string_view name) {
  const auto* found = std::ranges::find(rounding_names, lower_case(name));
  if (found == rounding_names.end())
    throw unknown_name("rounding", name, {rounding_names.begin(), rounding_names.end()});
  return static_cast<Rounding>(found - rounding_names.begin());
}

void set_shape(TensorMode& mode, std::string_view shape) {
  const Dims dims = parse_dims(shape);
  if (dims.empty()) throw Error("a shape needs a side, as in 8x512");
  mode.dims = {};
  std::ranges::copy(dims, mode.dims.begin());
}

bool find_overflow(std::string_view name) {
  if (lower_case(name) != "saturate" && lower_case(name) != "default")
    throw unknown_name("overflow policy", name, {"default", "saturate"});
  return lower_case(name) == "saturate";
}

Json write_selection(const Selection& selection) {
  Json json = all_keys(selection);
  const Json defaults = all_keys({});
  for (const auto& item : defaults.items()) {
    if (json[item.key()] == item.value()) json.erase(item.key());
  }
  return json;
}

Selection read_selection(const Json& json) {
  Selection selection;
  std::vector<std::string> known{"rounding", "overflow", "shape", "why"};
  each_key(selection, [&](const char* key, auto& /*value*/) { known.emplace_back(key); });
  check_keys(json, "an entry", known);
  each_key(selection, [&](const char* key, auto& value) {
    if (json.contains(key)) read_key(json, key, value);
  });
  const auto word = [&](const char* key) {
    std::string text;
    read_key(json, key, text);
    return text;
  };
  if (json.contains("rounding")) selection.mode.rounding = find_rounding(word("rounding"));
  if (json.contains("shape")) set_shape(selection.mode.tensor, word("shape"));
  if (json.contains("overflow")) selection.mode.saturate = find_overflow(word("overflow"));

  return selection;
}

std::vector<Selection> read_suite(const fs::path& path) {
  return read_json_file(path, [&](const Json& json) {
    if (!json.is_object() || !json.value("suite", Json()).is_array() || json["suite"].empty())
      throw Error(R"(it is not a suite, which is {{"suite": [...]}} with one or more entries)");
    check_keys(json, "a suite", {"suite", "defaults", "$schema", "why"});
    const Json defaults = json.value("defaults", Json::object());
    if (!defaults.is_object()) throw Error("'defaults' must be an object in braces");
    std::vector<Selection> selections;
    for (size_t number = 1; const Json& written : json["suite"]) {
      const size_t first = selections.size();
      try {
        if (!written.is_object()) throw Error("an entry must be an object in braces");
        Json entry = defaults;
        entry.update(written);
        expand(entry, selections);
      } catch (const Error& error) {
        throw Error("entry {}: {}", number, error.what());
      }
      for (size_t i = first; i < selections.size(); ++i) {
        anchor_paths(selections[i], path.parent_path());
        selections[i].origin = fmt::format("{}: entry {}", path.string(), number);
      }
      ++number;
    }
    return selections;
  });
}

}  // namespace lastbit
