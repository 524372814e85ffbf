#include "oracles/inputs/input_set.h"

#include "oracles/inputs/quick.h"
#include "oracles/support/error.h"
#include "oracles/tensors/exact_tensors.h"

namespace lastbit {

std::optional<std::string> InputSpec::find_generator(std::string_view name) {
  if (name == "quick" || name == quick) return std::string(quick);
  return name == exhaustive ? std::optional<std::string>(exhaustive) : std::nullopt;
}

void InputSpec::check(const Format& format, size_t arity) const {
  if (generator == tensors) return;
  if (generator == unkept) throw Error("its recorded inputs were too many to keep");
  const uint64_t count = ranges.empty() || ranges.size() == arity ? Domain(*this, format, arity).count() : 0;
  if (count == 0 || (generator == list ? listed.empty() : generator != find_generator(generator)))
    throw Error("the input set '{}' is empty or unknown to this version", generator);
  if (generator == exhaustive && count > uint64_t{1} << 32) {
    throw Error(
        "an exhaustive run takes at most 2^32 inputs, and {}{} has more here; use --inputs search or a "
        "narrow --range",
        format.name, arity > 1 ? fmt::format(" in {} arguments", arity) : "");
  }
}

Domain::Domain(const InputSpec& spec, const Format& format, size_t arity) {
  for (size_t argument = 0; argument < arity; ++argument) push_back(spec.bit_ranges(format, argument));
}

bool Domain::holds(const Input& input) const {
  for (size_t argument = 0; argument < size(); ++argument) {
    if (!any_holds(at(argument), input[argument])) return false;
  }
  return true;
}

uint64_t Domain::count() const {
  __uint128_t count = 1;
  for (const BitRanges& ranges : *this) count = std::min(count * count_of(ranges), __uint128_t{1} << 33);
  return static_cast<uint64_t>(count);
}

InputSet::InputSet(const InputSpec& spec, const Exact& exact)
    : domain_(spec, *exact.formats().in, exact.op().arity), size_(domain_.count()) {
  spec.check(*exact.formats().in, exact.op().arity);
  if (spec.generator == InputSpec::list) store(spec.listed);
  if (exact.tensors() != nullptr) {
    domain_[0].clear();
    for (const TensorTrial& trial : exact.tensors()->trials) domain_[0].push_back(trial.indices());
    size_ = count_of(domain_[0]);
    const TensorMode& mode = exact.mode().tensor;
    given_digest_ = digest_of(fmt::format("{} {} {} {} {} {} {} {}", digest_of(domain_[0]).hex(),
                                          exact.op().name, tensor_suffix(mode), mode.seed, mode.multiple,
                                          mode.ranged, mode.low, mode.high));
    return;
  }
  if (spec.generator != InputSpec::quick || size_ <= quick_sample_size(*exact.formats().in)) return;
  if (domain_.size() > 1) {
    store(quick_tuples(exact, domain_, spec.seed, spec.listed));
    return;
  }
  std::vector<Bits> added;
  for (const Input& input : spec.listed) added.push_back(input.x());
  size_ = columns_.emplace_back(quick_values(exact, domain_[0], spec.seed, std::move(added))).size();
}

void InputSet::store(const std::vector<Input>& inputs) {
  size_ = inputs.size();
  columns_.resize(domain_.size());
  for (size_t argument = 0; argument < columns_.size(); ++argument) {
    for (const Input& input : inputs) columns_[argument].push_back(input[argument]);
  }
}

Digest InputSet::digest() const {
  if (given_digest_) return *given_digest_;
  std::vector<Digest> parts;
  for (size_t argument = 0; argument < domain_.size(); ++argument)
    parts.push_back(exhaustive() ? digest_of(domain_[argument]) : digest_of(columns_[argument]));
  return digest_of(parts);
}

Input InputSet::operator[](uint64_t ordinal) const {
  if (ordinal >= size_) throw Error("an ordinal lies past the end of its input set");
  Input input;
  for (size_t argument = domain_.size(); argument-- > 0;) {
    if (!columns_.empty()) {
      input[argument] = columns_[argument][ordinal];
    } else if (argument == 0) {
      input[0] = value_at(domain_[0], ordinal);
    } else {
      const uint64_t count = count_of(domain_[argument]);
      input[argument] = value_at(domain_[argument], ordinal % count);
      ordinal /= count;
    }
  }
  return input;
}

uint64_t InputSet::ordinal_of(const Input& input) const {
  if (unkept_) return size_;
  uint64_t low = 0;
  for (uint64_t high = size_; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    (*this)[middle] < input ? low = middle + 1 : high = middle;
  }
  return low;
}

bool InputSet::holds(const Input& input) const {
  const uint64_t ordinal = ordinal_of(input);
  return ordinal < size_ && (*this)[ordinal] == input;
}

InputBlock InputSet::block(uint64_t index) const {
  const uint64_t start = index * block_size;
  const size_t arity = domain_.size();
  // The usual block, without the copies below.
  if (arity == 1 && columns_.empty() && start + block_size <= size_) {
    const Bits first = value_at(domain_[0], start);
    if (value_at(domain_[0], start + block_size - 1) - first == block_size - 1)
      return InputBlock::run(index, first);
  }
  InputBlock block{index, static_cast<uint32_t>(std::min<uint64_t>(block_size, size_ - start)),
                   static_cast<uint32_t>(arity)};
  Input next = (*this)[start];
  for (size_t argument = 0; argument < arity; ++argument)
    block.columns[argument] = {next[argument], 0, columns_.empty() ? nullptr : &columns_[argument][start]};
  if (!columns_.empty()) return block;

  Column& last = block.columns[arity - 1];
  last.step = 1;
  if (any_holds(domain_.back(), BitRange{last.first, last.first + block.count - 1}) &&
      last.first + block.count - 1 >= last.first)
    return block;
  std::vector<Input> inputs;
  for (uint32_t lane = 0; lane < block.count; ++lane) {
    if (lane > 0 && (next[arity - 1] == 0 || !any_holds(domain_.back(), next[arity - 1])))
      next = (*this)[start + lane];
    inputs.push_back(next);
    ++next[arity - 1];
  }
  return InputBlock::of(inputs, arity, index);
}

}  // namespace lastbit
