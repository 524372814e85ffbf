#include "harness/plan/scheduler.h"

#include <list>

#include "harness/plan/group.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

constexpr std::chrono::seconds between_checkpoints(1);

// Groups start in order as workers fall idle, and leave as they finish, so few input sets exist at a time.
class Scheduler {
 public:
  Scheduler(const std::vector<Work>& work, const MeasureOptions& options, Checkpoint* checkpoint)
      : work_(work), options_(options), checkpoint_(checkpoint) {
    for (unsigned i = 0; i < options.jobs; ++i) workers_.push_back(&pool_.emplace_back(options.workers));
    assignments_.resize(workers_.size());
    if (checkpoint != nullptr && options.resume) resume();
  }

  std::vector<Report> run(const OnProgress& on_progress) {
    for (;;) {
      assign_idle_workers();
      std::erase_if(open_, [&](const Open& open) { return open.group.finished() && finish(open); });
      // At the end too, in case the report cannot be written; but a run that was over at once needs none.
      if (checkpoint_ != nullptr &&
          (std::chrono::steady_clock::now() >= next_checkpoint_ || (open_.empty() && has_saved_)))
        save();
      if (open_.empty()) break;
      auto done = static_cast<double>(finished_.size());
      for (const Open& open : open_) done += open.group.fraction_done();
      on_progress(done / static_cast<double>(work_.size()), open_.front().group.subject());
      const auto [worker, outcome] = Worker::wait_for_any(workers_);
      assignments_[worker].group->complete(assignments_[worker].task, outcome);
    }
    std::vector<Report> reports;
    for (auto& [number, report] : finished_) reports.push_back(std::move(report));
    return reports;
  }

 private:
  struct Open {
    Open(size_t its_number, const Work& work) : number(its_number), group(work) {}

    size_t number;
    Group group;
  };
  struct Assignment {
    Group* group = nullptr;
    Group::Task task{};
  };

  // An entry is a group's state, or in JSON its report; its last byte tells which.
  void resume() {
    for (const auto& [number, bytes] : checkpoint_->load()) {
      const std::span contents = std::span(bytes).first(bytes.size() - 1);
      if (bytes.back() != 0)
        finished_[number] =
            read_report(parse_json({reinterpret_cast<const char*>(contents.data()), contents.size()}));
      if (bytes.back() == 0) open_.emplace_back(number, work_.at(number)).group.restore(contents);
      resumed_.insert(number);
    }
    fmt::print(stderr, "{}\n",
               resumed_.empty() ? "No checkpoint is for these kernels and options, so the run starts afresh."
                                : "Resuming from the checkpoint.");
  }

  void save() {
    Checkpoint::Entries entries;
    for (const Open& open : open_) (entries[open.number] = open.group.save()).push_back(0);
    for (const size_t number : std::exchange(unsaved_, {})) {
      const std::string text = write_report(finished_.at(number));
      (entries[number] = {text.begin(), text.end()}).push_back(1);
    }
    checkpoint_->save(entries);
    has_saved_ = true;
    next_checkpoint_ = std::chrono::steady_clock::now() + between_checkpoints;
  }

  bool finish(const Open& open) {
    open.group.add_to(finished_[open.number], options_.workers);
    unsaved_.push_back(open.number);
    return true;
  }

  std::optional<Assignment> next_assignment() {
    for (auto open = open_.begin();; ++open) {
      if (open == open_.end()) {
        while (resumed_.contains(next_)) ++next_;
        if (next_ == work_.size()) return std::nullopt;
        open = open_.emplace(open, next_, work_[next_]);
        ++next_;
      }
      if (std::optional<Group::Task> task = open->group.next_task())
        return Assignment{&open->group, std::move(*task)};
    }
  }

  void assign_idle_workers() {
    for (size_t i = 0; i < workers_.size(); ++i) {
      if (workers_[i]->busy()) continue;
      std::optional<Assignment> assignment = next_assignment();
      if (!assignment) return;
      assignments_[i] = std::move(*assignment);
      workers_[i]->send(assignments_[i].task.request);
    }
  }

  const std::vector<Work>& work_;
  const MeasureOptions& options_;
  size_t next_ = 0;
  std::list<Open> open_;
  std::map<size_t, Report> finished_;
  std::list<Worker> pool_;
  std::vector<Worker*> workers_;
  std::vector<Assignment> assignments_;

  Checkpoint* checkpoint_;
  std::set<size_t> resumed_;
  std::vector<size_t> unsaved_;
  bool has_saved_ = false;
  std::chrono::steady_clock::time_point next_checkpoint_ =
      std::chrono::steady_clock::now() + between_checkpoints;
};

}  // namespace

std::vector<Report> run_work(const std::vector<Work>& work, const MeasureOptions& options,
                             Checkpoint* checkpoint, const OnProgress& on_progress) {
  return Scheduler(work, options, checkpoint).run(on_progress);
}

}  // namespace lastbit
