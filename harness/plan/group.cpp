#include "harness/plan/group.h"

#include <algorithm>

#include "harness/causes/trial.h"
#include "harness/plan/pieces.h"
#include "harness/probes/schedule.h"
#include "harness/search/chain.h"
#include "harness/workers/requests_json.h"
#include "oracles/inputs/quick.h"
#include "oracles/support/error.h"
#include "oracles/tensors/exact_tensors.h"
#include "reports/tally/archive.h"

namespace lastbit {
namespace {

// A binade of f32 for a large sweep, so that its model is built once; less where inputs cost more each.
uint64_t blocks_per_unit(const InputSet& inputs, const Exact& exact) {
  if (inputs.size() > (1 << 26)) return 4096;
  return exact.input_bits() == 32 || inputs.block_count() > 256 ? 64 : 16;
}

FindingReport death_in_trial(const Exact& exact, const Death& death) {
  const std::vector<TensorTrial>& trials = exact.tensors()->trials;
  const bool in_trial = death.activity.block < trials.size();
  const TensorTrial& trial = trials[in_trial ? death.activity.block : 0];
  const auto [first, last] = trial.indices();
  return {.kind = death.kind,
          .count = 1,
          .ranges = {{first, last, 1}},
          .example = {first, 0, exact.answer(first).want, {.placement = death.activity.layout.placement}},
          .reason = fmt::format("{}, {}", death.reason,
                                in_trial ? "on " + trial.shapes() : "in an experiment after the trials")};
}

// A search goes in rounds, each starting from the worst that the earlier ones found.
struct Round {
  uint64_t chains;
  size_t leads;
  uint64_t percent;
};
constexpr std::array search_rounds{Round{8, 0, 20}, Round{16, 16, 30}, Round{8, 4, 30}, Round{8, 2, 20}};

}  // namespace

Group::Group(const Work& work)
    : subject_(work.subject),
      inputs_(subject_.inputs, subject_.exact()),
      piece_(work.piece),
      pieces_(work.pieces),
      cost_{subject_.short_op(),
            subject_.format + subject_.mode.suffix() + tensor_suffix(subject_.mode.tensor)} {
  for (const Entry* entry : work.entries) {
    members_.push_back({entry});
    members_.back().tally.focus = entry->kernel.focus;
  }
  add_units();
  merged_units_ = first_unit_ = units_.size() * piece_ / pieces_;
  end_unit_ = units_.size() * (piece_ + 1) / pieces_;
  for (size_t unit = first_unit_; unit < end_unit_; ++unit) waiting_.push_back(unit);
}

void Group::add_units() {
  if (find_op(subject_.op).of_tensors)
    return units_.push_back({{Unit::Kind::sweep, 0, inputs_.block_count()}});
  if (inputs_.exhaustive() && inputs_.size() > quick_sample_size(*subject_.exact().formats().in))
    probe_inputs_.emplace(subject_.probe_inputs(), subject_.exact());
  add_blocks(inputs_, Unit::Kind::sweep);
  if (probe_inputs_) add_blocks(*probe_inputs_, Unit::Kind::probe);
  if (!inputs_.exhaustive() && subject_.inputs.search > 0) add_search();
  units_.push_back({{Unit::Kind::explain, 0, (probe_inputs_ ? *probe_inputs_ : inputs_).block_count(),
                     probe_inputs_.has_value(), pieces_ > 1},
                    units_.size()});
}

// A death in a unit that is not merged yet will happen again.
std::vector<uint8_t> Group::save() const {
  std::vector<uint8_t> bytes;
  Packer packer{bytes};
  packer(merged_units_), packer(cost_.cpu_seconds), packer(cost_.kernel_seconds), packer(cost_.mpfr_calls);
  for (const auto& [entry, tally, stop, singly, searched, leads] : members_) {
    pack(tally, bytes), pack(searched, bytes), packer(leads), packer(stop && stop->unit < merged_units_);
    if (stop && stop->unit < merged_units_)
      packer(stop->unit), packer(stop->death.kind), packer(stop->death.activity),
          packer(std::vector(stop->death.reason.begin(), stop->death.reason.end()));
  }
  return bytes;
}

void Group::restore(std::span<const uint8_t> bytes) {
  Unpacker unpacker{bytes};
  unpacker(merged_units_), unpacker(cost_.cpu_seconds), unpacker(cost_.kernel_seconds),
      unpacker(cost_.mpfr_calls);
  std::erase_if(waiting_, [&](size_t unit) { return unit < merged_units_; });
  for (auto& [entry, tally, stop, singly, searched, leads] : members_) {
    tally.merge(unpack_tally(bytes));
    searched = unpack_tally(bytes);
    unpacker(leads);
    if (!unpacker.next<bool>()) continue;
    std::vector<char> reason;
    stop = Stop{};
    unpacker(stop->unit), unpacker(stop->death.kind), unpacker(stop->death.activity), unpacker(reason);
    stop->death.reason.assign(reason.begin(), reason.end());
  }
}

void Group::add_blocks(const InputSet& inputs, Unit::Kind kind) {
  const uint64_t size = blocks_per_unit(inputs, subject_.exact());
  for (uint64_t first = 0; first < inputs.block_count(); first += size)
    units_.push_back(
        {{kind, first, std::min(size, inputs.block_count() - first), probe_inputs_.has_value()}});
}

void Group::add_search() {
  uint64_t number = 0;
  for (const auto& [chains, leads, percent] : search_rounds) {
    const size_t after = leads == 0 ? 0 : units_.size();
    for (uint64_t i = 0; i < chains; ++i)
      units_.push_back({{Unit::Kind::search, number++, subject_.inputs.search / 100 * percent / chains + 1},
                        after,
                        leads});
  }
}

// Nothing if the kernel has no part in the unit.
std::optional<KernelRef> Group::request_for(const Member& member, size_t unit) const {
  if (member.stop && member.stop->unit < unit) return std::nullopt;
  KernelRef request = member.entry->kernel;
  request.singly = member.singly;
  if (member.stop && member.stop->unit == unit) request.visits = member.stop->death.activity.visit;
  if (const size_t leads = std::min(units_[unit].leads, member.leads.size()))
    request.lead = {member.leads[units_[unit].unit.first % leads]};
  if (units_[unit].unit.kind != Unit::Kind::explain || pieces_ > 1) return request;
  request.suspects = Trial::suspects(subject_.exact(), member.tally);
  return request.suspects.empty() ? std::nullopt : std::optional(request);
}

std::optional<Group::Task> Group::next_task() {
  while (!waiting_.empty() && units_[waiting_.front()].after <= merged_units_) {
    Task task{waiting_.front(), {}, {subject_, units_[waiting_.front()].unit, {}}};
    waiting_.pop_front();
    for (size_t i = 0; i < members_.size(); ++i) {
      if (const std::optional<KernelRef> request = request_for(members_[i], task.unit)) {
        task.members.push_back(i);
        task.request.kernels.push_back(*request);
      }
    }
    if (!task.members.empty()) return task;
    unmerged_[task.unit] = {};
    merge_ready_units();
  }
  return std::nullopt;
}

void Group::complete(const Task& task, const Outcome& outcome) {
  if (const auto* death = std::get_if<Death>(&outcome)) {
    if (death->loading)
      throw Error("a library that loaded before now fails while it loads: {}", death->reason);
    Member& member = members_[task.members.at(death->activity.kernel)];
    member.singly = true;
    if (!death->activity.ahead && (!member.stop || task.unit <= member.stop->unit))
      member.stop = {task.unit, *death};
    waiting_.push_front(task.unit);
    return;
  }
  const auto measurement = std::get<Message>(outcome).body.get<Measurement>();
  std::map<size_t, Tally>& tallies = unmerged_[task.unit];
  std::span<const uint8_t> packed = std::get<Message>(outcome).attachment;
  for (const size_t member : task.members) tallies[member] = unpack_tally(packed);
  cost_.cpu_seconds += measurement.cpu_seconds;
  cost_.kernel_seconds += measurement.kernel_seconds;
  cost_.mpfr_calls += measurement.mpfr_calls;
  merge_ready_units();
}

void Group::merge_ready_units() {
  while (const auto ready = unmerged_.extract(merged_units_)) {
    for (const auto& [index, tally] : ready.mapped()) {
      Member& member = members_[index];
      if (member.stop && merged_units_ > member.stop->unit) continue;
      member.tally.merge(tally);
      if (units_[merged_units_].unit.kind == Unit::Kind::search) member.searched.merge(tally);
    }
    ++merged_units_;
    const bool round_starts =
        !finished() && units_[merged_units_].after == merged_units_ && units_[merged_units_].leads > 0;
    if (round_starts) std::ranges::for_each(members_, choose_leads);
  }
}

// The sweep's worst inputs may be lone spikes, with nothing to find beside them. So they get half of one
// round.
void Group::choose_leads(Member& member) {
  const std::vector<Input> swept = member.leads.empty() ? leads_of(member.tally) : std::vector<Input>();
  member.leads = leads_of(member.searched);
  for (size_t i = 0; i < swept.size(); ++i)
    member.leads.insert(
        member.leads.begin() + std::min(static_cast<ptrdiff_t>(2 * i), std::ssize(member.leads)), swept[i]);
}

// Calls the kernel with each input of the fatal block alone, until it dies again.
FindingReport Group::explain_death(const Member& member, const WorkerOptions& options) const {
  const Death& death = member.stop->death;
  const Unit& unit = units_[member.stop->unit].unit;
  const Exact exact = subject_.exact();
  if (exact.tensors() != nullptr) return death_in_trial(exact, death);
  const InputSet& inputs = unit.probed_apart && unit.kind != Unit::Kind::sweep ? *probe_inputs_ : inputs_;
  const bool searching = unit.kind == Unit::Kind::search;
  InputBlock block = searching ? death.activity.window.block(death.activity.block, exact.op().arity)
                               : inputs.block(death.activity.block);
  const Bits last = block.x()[block.count - 1];
  // A probe's neighbour may be the one that does it.
  if (death.activity.layout.neighbours != Neighbours::own)
    block =
        among(death.activity.layout.neighbours, death.activity.lane % 2, *exact.formats().in, inputs, block);
  const KernelInfo& info = member.entry->info;
  Layout alone = death.activity.layout;
  alone.neighbours = Neighbours::copies;
  if (info.form != Form::array) alone.length = static_cast<uint16_t>(info.contract.length_multiple);
  Call call{member.entry->kernel, subject_.mode, alone, block.arity, {}, true};
  for (uint32_t lane = 0; lane < block.count; ++lane) call.inputs.push_back(block[lane]);

  const Outcome outcome = Worker(options).ask(call);
  const auto* again = std::get_if<Death>(&outcome);
  const Death& cause = again != nullptr ? *again : death;
  const Input input = call.inputs.at(cause.activity.lane);
  Example example{input, 0, exact.answer(input).want,
                  again != nullptr || searching ? alone : death.activity.layout};
  if (again == nullptr && example.layout.neighbours != Neighbours::own) example.index = cause.activity.lane;
  std::string reason =
      again != nullptr ? cause.reason : cause.reason + "; no input of this range does it alone";
  if (alone.offset != 0 || alone.placement == Placement::before_guard)
    reason += "; if it needs aligned arrays, its contract must say so";
  return {.kind = cause.kind,
          .count = 1,
          .ranges = {{input.x(), again != nullptr ? input.x() : std::max(input.x(), last), 1}},
          .example = example,
          .reason = reason};
}

Result Group::blank_result(const Entry& entry) {
  const Signature formats = Signature::parse(entry.info.format);
  return {.name = entry.name,
          .target = entry.target(),
          .op = entry.info.op,
          .formats = find_op(entry.info.op).of_tensors ? formats.indexed() : formats,
          .status = entry.skipped.empty() ? Status::incomplete : Status::skipped,
          .reason = entry.skipped,
          .mode = entry.mode,
          .build = entry.build.hash,
          .contract = entry.info.contract};
}

void Group::add_to(Report& report, const WorkerOptions& options) const {
  const InputSetRecord record = record_inputs(subject_.inputs, inputs_, report);
  for (const Member& member : members_) {
    Result result = blank_result(*member.entry);
    result.input_set = record;
    add_result(std::move(result),
               {{piece_, pieces_, member.tally,
                 member.stop ? std::optional(explain_death(member, options)) : std::nullopt}},
               inputs_, report);
    report.builds.try_emplace(member.entry->build.hash, member.entry->build);
  }
  report.run.costs.push_back(cost_);
}

}  // namespace lastbit
