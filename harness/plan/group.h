// The kernels that share an op and formats, and so a reference: their units, and their tallies so far.
#pragma once

#include <deque>

#include "harness/plan/work.h"

namespace lastbit {

class Group {
 public:
  struct Task {
    size_t unit;
    std::vector<size_t> members;  // One for each kernel of the request.
    Measure request;
  };

  explicit Group(const Work& work);

  // How far it has come, for a checkpoint; and the same taken up again, before any task.
  [[nodiscard]] std::vector<uint8_t> save() const;
  void restore(std::span<const uint8_t> bytes);

  // Nothing while every unit is done or under way.
  std::optional<Task> next_task();
  void complete(const Task& task, const Outcome& outcome);

  [[nodiscard]] bool finished() const { return merged_units_ == end_unit_; }
  [[nodiscard]] double fraction_done() const {
    return static_cast<double>(merged_units_ - first_unit_) / static_cast<double>(end_unit_ - first_unit_);
  }
  [[nodiscard]] const Subject& subject() const { return subject_; }

  // The result of an entry, with no figures.
  [[nodiscard]] static Result blank_result(const Entry& entry);
  // Once finished. It may start a worker, to find the input that killed a kernel.
  void add_to(Report& report, const WorkerOptions& options) const;

 private:
  // A kernel is measured up to its first death, in the order of units, whichever worker got there first.
  struct Stop {
    size_t unit;
    Death death;
  };
  struct Member {
    const Entry* entry;
    Tally tally{};
    std::optional<Stop> stop{};
    bool singly = false;
    Tally searched{};            // The search's own part of the tally.
    std::vector<Input> leads{};  // As they stood when the search's latest round began.
  };

  // It starts once this many units are merged.
  struct Planned {
    Unit unit;
    size_t after = 0;
    size_t leads = 0;  // For a search: among how many leads the chains are shared out.
  };

  void add_blocks(const InputSet& inputs, Unit::Kind kind);
  void add_search();
  void add_units();
  std::optional<KernelRef> request_for(const Member& member, size_t unit) const;
  void merge_ready_units();
  static void choose_leads(Member& member);
  [[nodiscard]] FindingReport explain_death(const Member& member, const WorkerOptions& options) const;

  Subject subject_;
  InputSet inputs_;
  std::optional<InputSet> probe_inputs_;
  std::vector<Member> members_;
  std::vector<Planned> units_;
  std::deque<size_t> waiting_;
  std::map<size_t, std::map<size_t, Tally>> unmerged_;  // By unit and member.
  uint32_t piece_;
  uint32_t pieces_;
  // Those of its piece.
  size_t first_unit_ = 0;
  size_t end_unit_ = 0;
  size_t merged_units_ = 0;
  Cost cost_;
};

}  // namespace lastbit
