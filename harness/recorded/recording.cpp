#include "harness/recorded/recording.h"

#include <map>

#include "harness/plan/choose_inputs.h"
#include "oracles/inputs/input_file.h"
#include "reports/render/words.h"

namespace lastbit {

Recording::Recording(const Selection& selection, const KernelInfo& kernel, const Exact& exact)
    : exact_(exact), outputs_(selection.outputs, *exact.formats().out, 1) {
  InputChoice choice = selection.inputs;
  const std::string named = choice.set;
  if (named == "search") throw Error("a search needs a kernel to call, not recorded outputs");
  if (!InputSpec::find_generator(named)) {
    input_file_.emplace(named, *exact.formats().in, exact.op().arity);
    choice.set = "quick";
  }
  spec_ = choose_inputs(choice, kernel);
  inputs_.emplace(spec_, exact);
  if (const uint64_t rows = input_file_ ? input_file_->rows() : inputs_->size(); rows != outputs_.rows())
    throw Error("{} has {}, but {} has {}", named, counted(rows, "input"), selection.outputs,
                counted(outputs_.rows(), "output"));

  // A file that --save-inputs wrote stands for its set, so that the report compares with any other on that
  // set.
  if (!input_file_ || file_is(*inputs_)) return;
  spec_ = {std::string(InputSpec::exhaustive), 0, spec_.ranges};
  if (inputs_->domain().count() == outputs_.rows() && file_is(inputs_.emplace(spec_, exact))) return;
  if (make_list()) return;
  if (!spec_.ranges.empty())
    throw Error("{} has over {} different inputs, and is then judged whole: leave out the range", named,
                with_commas(most_listed_inputs));
  spec_.generator = InputSpec::unkept;
  inputs_.reset();
}

std::vector<Recording::Row> Recording::read_rows(uint64_t first, uint64_t count) const {
  const size_t arity = exact_.op().arity;
  std::vector<Row> rows(std::min(count, outputs_.rows() - first));
  for (uint64_t start = 0; start < rows.size(); start += block_size) {
    const uint64_t length = std::min<uint64_t>(block_size, rows.size() - start);
    const std::vector<Bits> arguments = input_file_->read(first + start, length);
    const std::vector<Bits> results = outputs_.read(first + start, length);
    for (size_t i = 0; i < length; ++i) {
      std::copy_n(&arguments[i * arity], arity, rows[start + i].input.arguments.begin());
      rows[start + i].got = results[i];
    }
  }
  return rows;
}

bool Recording::file_is(const InputSet& set) const {
  if (set.size() != input_file_->rows()) return false;
  for (uint64_t index = 0; index < set.block_count(); ++index) {
    const InputBlock block = set.block(index);
    const std::vector<Bits> values = input_file_->read(index * block_size, block.count);
    Bits differing = 0;
    for (size_t argument = 0; argument < block.arity; ++argument) {
      for (uint32_t lane = 0; lane < block.count; ++lane)
        differing |= values[lane * block.arity + argument] ^ block.columns[argument][lane];
    }
    if (differing != 0) return false;
  }
  return true;
}

// Fails if there are too many.
bool Recording::make_list() {
  const Format& out = *exact_.formats().out;
  std::map<Input, Bits> firsts;
  std::set<Row> others;
  for (uint64_t first = 0; first < outputs_.rows(); first += block_size) {
    for (const Row& row : read_rows(first, block_size)) {
      if (!inputs_->domain().holds(row.input)) continue;
      if (!out.same(firsts.try_emplace(row.input, row.got).first->second, row.got)) others.insert(row);
    }
    if (firsts.size() > most_listed_inputs || others.size() > most_listed_inputs) return false;
  }
  if (firsts.empty()) throw Error("none of the recorded inputs lies in the range");
  spec_.generator = InputSpec::list;
  for (const auto& [input, got] : firsts) spec_.listed.push_back(input), listed_outputs_.push_back(got);
  inputs_.emplace(spec_, exact_);
  repeats.assign(others.begin(), others.end());
  return true;
}

Digest Recording::read_part(uint64_t part, const OnBlock& on_block) const {
  const uint64_t first = part * part_size();
  const uint64_t end = std::min(first + part_size(), size());
  const auto results = [&](uint64_t start, uint64_t count) {
    return listed_outputs_.empty() ? outputs_.read(start, count)
                                   : std::vector(&listed_outputs_[start], &listed_outputs_[start] + count);
  };
  std::optional<Row> before;
  if (inputs_ && first > 0) before = {(*inputs_)[first - 1], results(first - 1, 1)[0]};
  std::vector<Row> rows = inputs_ ? std::vector<Row>() : read_rows(first, part_size());
  // By input alone, so that two recordings of these inputs keep one order.
  if (!std::ranges::is_sorted(rows, {}, &Row::input)) std::ranges::stable_sort(rows, {}, &Row::input);

  Digest digest;
  for (uint64_t start = first; start < end; start += block_size) {
    const uint64_t count = std::min<uint64_t>(block_size, end - start);
    std::vector<Input> unkept;
    std::vector<Bits> got = inputs_ ? results(start, count) : std::vector<Bits>();
    for (uint64_t i = 0; !inputs_ && i < count; ++i)
      unkept.push_back(rows[start - first + i].input), got.push_back(rows[start - first + i].got);
    InputBlock block = inputs_ ? inputs_->block(start / block_size)
                               : InputBlock::of(unkept, exact_.op().arity, start / block_size);
    if (!inputs_) digest += digest_of(std::array{digest_of(*block.storage), Digest{start}});
    const auto apart = [](const Input& a, const Input& b) { return b.x() != a.x() + 1; };
    if (!inputs_ && block.arity == 1 && count == block_size &&
        std::ranges::adjacent_find(unkept, apart) == unkept.end())
      block = InputBlock::run(block.index, block.x().first);
    on_block(block, got, before);
    before = {block[block.count - 1], got.back()};
  }
  return digest;
}

}  // namespace lastbit
