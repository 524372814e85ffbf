#include "harness/plan/group.h"

#include <algorithm>

#include "oracles/inputs/quick.h"
#include "oracles/support/error.h"
#include "reports/report/conclude.h"

namespace lastbit {
namespace {

// A binade of f32 for a large sweep, so that its model is built once; less where inputs cost more each.
uint64_t blocks_per_unit(const InputSet& inputs, const Format& format) {
  if (format.width == 32) return inputs.size() > (1 << 26) ? 4096 : 64;
  return 16;
}

}  // namespace

Group::Group(Subject subject, const std::vector<const Entry*>& entries)
    : subject_(std::move(subject)),
      inputs_(subject_.inputs, subject_.exact()),
      cost_{subject_.op, subject_.format} {
  for (const Entry* entry : entries) {
    members_.push_back({entry});
    members_.back().tally.focus = entry->kernel.focus;
  }
  const bool probe_all =
      !inputs_.exhaustive() || inputs_.size() <= quick_sample_size(*subject_.exact().formats().in);
  add_units(inputs_, true, probe_all);
  if (!probe_all && std::ranges::any_of(entries, [](const Entry* entry) { return entry->info.has_tail; })) {
    add_units(probe_inputs_.emplace(subject_.probe_inputs(), subject_.exact()), false, true);
  }
}

void Group::add_units(const InputSet& inputs, bool sweep, bool probe) {
  const uint64_t size = blocks_per_unit(inputs, *subject_.exact().formats().in);
  for (uint64_t first = 0; first < inputs.block_count(); first += size) {
    waiting_.push_back(units_.size());
    units_.push_back({first, std::min(size, inputs.block_count() - first), sweep, probe});
  }
}

std::optional<Group::Task> Group::next_task() {
  while (!waiting_.empty()) {
    Task task{waiting_.front(), {}, {subject_, units_[waiting_.front()], {}}};
    waiting_.pop_front();
    for (size_t i = 0; i < members_.size(); ++i) {
      const std::optional<Stop>& stop = members_[i].stop;
      if (stop && stop->unit < task.unit) continue;
      task.members.push_back(i);
      task.request.kernels.push_back(members_[i].entry->kernel);
      if (stop && stop->unit == task.unit) task.request.kernels.back().visits = stop->death.visit;
    }
    if (!task.members.empty()) return task;
    unmerged_[task.unit] = {};
    merge_ready_units();
  }
  return std::nullopt;
}

void Group::complete(const Task& task, const Outcome& outcome) {
  if (const auto* death = std::get_if<Death>(&outcome)) {
    if (death->length == 0)
      throw Error("a library that loaded before now fails while it loads: {}", death->reason);
    std::optional<Stop>& stop = members_[task.members.at(death->kernel)].stop;
    if (!stop || task.unit <= stop->unit) stop = {task.unit, *death};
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
      if (!member.stop || merged_units_ <= member.stop->unit) member.tally.merge(tally);
    }
    ++merged_units_;
  }
}

// Calls the kernel with each input of the fatal block alone, until it dies again.
FindingReport Group::explain(const Member& member, const WorkerOptions& options) const {
  const auto& [unit, death] = *member.stop;
  const InputBlock block = (units_[unit].sweep ? inputs_ : *probe_inputs_).block(death.block);
  const KernelInfo& info = member.entry->info;
  Call call{member.entry->kernel, {}, info.has_tail ? death.length : info.length_multiple};
  for (uint32_t lane = 0; lane < block.count; ++lane) call.inputs.push_back(block[lane]);

  const Outcome outcome = Worker(options).ask(call);
  const auto* again = std::get_if<Death>(&outcome);
  const Death& cause = again != nullptr ? *again : death;
  const Bits input = call.inputs.at(again != nullptr ? again->lane : 0);
  return {
      .kind = cause.kind,
      .count = 1,
      .ranges = {{input, again != nullptr ? input : call.inputs.back(), 1}},
      .example = {.input = input, .want = subject_.exact().answer(input).want, .length = call.copies},
      .reason = again != nullptr ? cause.reason : cause.reason + "; no input of this range does it alone"};
}

void Group::add_to(Report& report, const WorkerOptions& options) const {
  const InputSetRecord record = record_inputs(subject_.inputs, inputs_, report);
  for (const Member& member : members_) {
    const Entry& entry = *member.entry;
    Result result{.name = entry.name,
                  .target = entry.target(),
                  .op = subject_.op,
                  .formats = subject_.exact().formats()};
    result.status = member.stop ? Status::incomplete : Status::complete;
    result.build = entry.build.hash;
    result.length_multiple = entry.info.length_multiple;
    result.input_set = record;
    if (member.stop) result.findings.push_back(explain(member, options));
    conclude(member.tally, inputs_, result, report);
    report.builds.try_emplace(entry.build.hash, entry.build);
    report.results.push_back(std::move(result));
  }
  report.run.costs.push_back(cost_);
}

}  // namespace lastbit
