#include "harness/plan/choose_inputs.h"

#include "oracles/inputs/input_file.h"
#include "oracles/inputs/value_file.h"
#include "oracles/tensors/graph.h"

namespace lastbit {
namespace {

// Nothing if the range and the domain have no value in common.
std::optional<std::vector<ValueRange>> ranges_for(const std::string& range, const std::string& domain,
                                                  const Format& format, size_t arity) {
  std::vector<ValueRange> ranges = ValueRange::parse_each(format, range, arity);
  std::vector<ValueRange> allowed = ValueRange::parse_each(format, domain, arity);
  if (ranges.empty()) return allowed;
  for (size_t i = 0; i < allowed.size(); ++i) {
    const std::optional<ValueRange> both = ranges[i].within(format, allowed[i]);
    if (!both) return std::nullopt;
    ranges[i] = *both;
  }
  return ranges;
}

class Chooser {
 public:
  explicit Chooser(const InputChoice& choice) : choice_(choice) {
    const bool generated =
        choice.set == "search" || choice.set == "uniform" || InputSpec::find_generator(choice.set);
    if (!generated && !std::filesystem::exists(ColumnName(choice.set).path))
      throw unknown_name("input set or file", choice.set, {"quick", "exhaustive", "search", "uniform"});
    generator_ = generated ? InputSpec::find_generator(choice.set).value_or(std::string(InputSpec::quick))
                           : InputSpec::list;
    if (!choice.extra.empty() && generator_ != InputSpec::quick)
      throw Error("extra inputs go with quick or search, not with {}", choice.set);
    path_ = generated ? choice.extra : choice.set;
    if (const std::string path = ColumnName(path_).path; !path.empty() && kind_of(path) == FileKind::text)
      file_ = read_file(path);
  }

  // Null if there are none.
  std::shared_ptr<const InputSpec> spec_for(Entry& entry) {
    if (!find_op(entry.info.op).of_tensors) return spec_for(entry.info);
    // A graph's inputs have ranges of their own.
    if (entry.info.op.starts_with(Graph::prefix) && !choice_.range.empty())
      throw Error("a graph takes no range; its inputs have their 'values'");
    const Signature formats = Signature::parse(entry.info.format);
    const auto ranges = ranges_for(choice_.range, entry.info.contract.domain, *formats.in, 1);
    met_other_kind_ |= !for_tensors();
    if (!for_tensors() || !ranges) return nullptr;
    TensorMode& mode = entry.mode.tensor;
    mode.seed = choice_.seed;
    mode.only_uniform = choice_.set == "uniform";
    mode.multiple = entry.info.contract.length_multiple;
    mode.ranged = !ranges->empty();
    if (mode.ranged)
      std::tie(mode.low, mode.high) =
          std::pair(formats.in->to_double(ranges->at(0).low), formats.in->to_double(ranges->at(0).high));
    if (!entry.info.op.starts_with(Graph::prefix) &&
        checked_.emplace(entry.info.op, entry.info.format).second) [[maybe_unused]]
      const Exact possible(find_op(entry.info.op), formats, entry.mode);
    return specs_[{nullptr, 0, ""}] =
               std::make_shared<const InputSpec>(InputSpec{std::string(InputSpec::tensors), choice_.seed});
  }

  std::shared_ptr<const InputSpec> spec_for(const KernelInfo& kernel) {
    met_other_kind_ |= choice_.set == "uniform";
    if (choice_.set == "uniform") return nullptr;
    const Format* format = Signature::parse(kernel.format).in;
    const size_t arity = find_op(kernel.op).arity;
    const auto [known, first_time] = specs_.try_emplace({format, arity, kernel.contract.domain});
    if (first_time) known->second = make_spec(*format, arity, kernel.contract.domain);
    return known->second;
  }

  void check_used() const {
    if (specs_.empty() && met_other_kind_)
      throw Error("tensor ops and graphs take the inputs quick or uniform, and only they take uniform");
    if (!path_.empty() && !file_used_)
      throw Error("{} has no inputs for these cases' formats{} and numbers of arguments", path_,
                  choice_.range.empty() ? "" : ", range");
    if (std::ranges::none_of(specs_, [](const auto& entry) { return entry.second != nullptr; }))
      throw Error("the range '{}' lies outside the domain of these kernels", choice_.range);
  }

 private:
  [[nodiscard]] bool for_tensors() const {
    return generator_ == InputSpec::quick && choice_.set != "search" && choice_.extra.empty();
  }

  std::shared_ptr<const InputSpec> make_spec(const Format& format, size_t arity, const std::string& domain) {
    const std::optional<std::vector<ValueRange>> ranges = ranges_for(choice_.range, domain, format, arity);
    if (!ranges) return nullptr;
    // Other sets take no seed, so that their probes agree between any two runs.
    InputSpec spec{generator_,
                   generator_ == InputSpec::quick ? choice_.seed : 0,
                   *ranges,
                   {},
                   choice_.set == "search" ? choice_.search : 0};
    spec.listed = read_inputs(path_, file_, format, arity);
    std::erase_if(spec.listed, [allowed = Domain(spec, format, arity)](const Input& input) {
      return !allowed.holds(input);
    });
    file_used_ |= !spec.listed.empty();
    if (generator_ == InputSpec::list && spec.listed.empty()) return nullptr;
    spec.check(format, arity);
    return std::make_shared<const InputSpec>(std::move(spec));
  }

  const InputChoice& choice_;
  std::string generator_;
  std::string path_;
  std::string file_;
  bool file_used_ = false;
  bool met_other_kind_ = false;
  std::set<std::pair<std::string, std::string>> checked_;
  std::map<std::tuple<const Format*, size_t, std::string>, std::shared_ptr<const InputSpec>> specs_;
};

}  // namespace

void choose_inputs(const std::vector<Selection>& selections, std::vector<Entry>& entries) {
  for (size_t i = 0; i < selections.size(); ++i) {
    if (!std::ranges::contains(entries, i, &Entry::selection)) continue;
    try {
      Chooser chooser(selections[i].inputs);
      for (Entry& entry : entries) {
        if (entry.selection == i) entry.inputs = chooser.spec_for(entry);
      }
      chooser.check_used();
    } catch (const Error& error) {
      throw error.in(selections[i].origin);
    }
  }
  std::erase_if(entries, [](const Entry& entry) { return !entry.inputs; });
}

InputSpec choose_inputs(const InputChoice& choice, const KernelInfo& kernel) {
  Chooser chooser(choice);
  const std::shared_ptr<const InputSpec> spec = chooser.spec_for(kernel);
  chooser.check_used();
  return *spec;
}

void repeat_inputs(const Report& report, std::vector<Entry>& entries) {
  std::map<std::string, std::shared_ptr<const InputSpec>> by_digest;
  std::map<std::string, std::shared_ptr<const InputSpec>> by_case;
  std::map<std::string, TensorMode> tensor_modes;
  for (const Result& result : report.results) {
    if (result.status == Status::skipped) continue;
    auto& spec = by_digest[fmt::format("{} {} {} {}", result.input_set.digest, result.formats.in->name,
                                       result.input_set.spec.generator, result.input_set.spec.search)];
    if (!spec) spec = std::make_shared<const InputSpec>(spec_of(result, report));
    spec->check(*result.formats.in, result.arity());
    by_case[result.name] = spec;
    tensor_modes[result.name] = result.mode.tensor;
  }
  for (Entry& entry : entries)
    std::tie(entry.inputs, entry.mode.tensor) = std::pair(by_case[entry.name], tensor_modes[entry.name]);
  const std::string first = entries.front().name;
  std::erase_if(entries, [](const Entry& entry) { return !entry.inputs; });
  if (entries.empty())
    throw Error("{} has none of these cases, such as {}; --name gives a kernel its old name", report.path,
                first);
}

}  // namespace lastbit
