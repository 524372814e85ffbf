// Inputs and outputs in files, as blocks that the judge can take, in constant memory.
#pragma once

#include <functional>

#include "harness/kernels/kernel.h"
#include "oracles/inputs/input_set.h"
#include "oracles/inputs/value_file.h"
#include "reports/report/request.h"

namespace lastbit {

class Recording {
 public:
  struct Row {
    Input input;
    Bits got;
    auto operator<=>(const Row&) const = default;
  };
  // With the row before the block, if the inputs ascend from there.
  using OnBlock =
      std::function<void(const InputBlock&, std::span<const Bits> got, const std::optional<Row>& before)>;

  Recording(const Selection& selection, const KernelInfo& kernel, const Exact& exact);

  [[nodiscard]] const InputSpec& spec() const { return spec_; }
  // Nothing if the inputs are unkept.
  [[nodiscard]] const std::optional<InputSet>& inputs() const { return inputs_; }
  [[nodiscard]] uint64_t size() const { return inputs_ ? inputs_->size() : outputs_.rows(); }
  [[nodiscard]] uint64_t part_count() const { return (size() + part_size() - 1) / part_size(); }
  // Returns the digest of any unkept inputs. Several threads may each read a part.
  Digest read_part(uint64_t part, const OnBlock& on_block) const;

  // Other results than the first for an input that a list has several times, in ascending order.
  std::vector<Row> repeats;
  [[nodiscard]] Bits first_result(const Input& input) const {
    return listed_outputs_[inputs_->ordinal_of(input)];
  }

 private:
  [[nodiscard]] uint64_t part_size() const { return inputs_ ? 1 << 23 : 1 << 20; }
  [[nodiscard]] std::vector<Row> read_rows(uint64_t first, uint64_t count) const;
  [[nodiscard]] bool file_is(const InputSet& set) const;
  bool make_list();

  Exact exact_;
  InputSpec spec_;
  std::optional<InputSet> inputs_;
  std::optional<ValueFile> input_file_;
  ValueFile outputs_;
  std::vector<Bits> listed_outputs_;
};

}  // namespace lastbit
