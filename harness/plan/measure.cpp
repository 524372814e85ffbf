#include "harness/plan/measure.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <list>

#include "harness/plan/group.h"
#include "oracles/support/error.h"
#include "oracles/support/simd.h"

namespace lastbit {
namespace {

struct Planned {
  Subject subject;
  std::vector<const Entry*> entries;
};

Signature formats_of(const Entry& entry) {
  const Signature formats = Signature::parse(entry.info.format);
  return find_op(entry.info.op).of_tensors ? formats.indexed() : formats;
}

std::vector<Planned> plan(const std::vector<Entry>& entries, Oracle oracle) {
  std::vector<Planned> planned;
  for (const Entry& entry : entries) {
    if (!entry.skipped.empty()) continue;
    auto group = std::ranges::find_if(planned, [&](const Planned& other) {
      return other.subject.op == entry.info.op && other.subject.format == entry.info.format &&
             other.subject.mode == entry.mode && other.subject.inputs == *entry.inputs &&
             other.entries[0]->kernel.source.environment == entry.kernel.source.environment;
    });
    if (group == planned.end())
      group = planned.insert(
          group, Planned{{entry.info.op, entry.info.format, entry.mode, *entry.inputs, oracle}, {}});
    group->entries.push_back(&entry);
  }
  if (planned.empty())
    throw Error("nothing can be measured: for {} on {}, {}", entries[0].name, entries[0].target(),
                entries[0].skipped);
  // Each change of environment restarts the workers.
  std::ranges::stable_sort(planned, {},
                           [](const Planned& group) { return group.entries[0]->kernel.source.environment; });
  return planned;
}

// Groups start in order as workers fall idle, and leave as they finish, so few input sets exist at a time.
class Scheduler {
 public:
  Scheduler(std::vector<Planned> planned, const MeasureOptions& options)
      : planned_(std::move(planned)), options_(options) {
    for (unsigned i = 0; i < options.jobs; ++i) workers_.push_back(&pool_.emplace_back(options.workers));
    assignments_.resize(workers_.size());
  }

  void run(Report& report, const OnProgress& on_progress) {
    for (;;) {
      assign_idle_workers();
      std::erase_if(open_, [&](const Group& group) {
        if (group.finished()) group.add_to(report, options_.workers);
        return group.finished();
      });
      if (open_.empty()) return;

      auto done = static_cast<double>(started_ - open_.size());
      for (const Group& group : open_) done += group.fraction_done();
      on_progress(done / static_cast<double>(planned_.size()), open_.front().subject());

      const auto [worker, outcome] = Worker::wait_for_any(workers_);
      assignments_[worker].group->complete(assignments_[worker].task, outcome);
    }
  }

 private:
  struct Assignment {
    Group* group = nullptr;
    Group::Task task{};
  };

  std::optional<Assignment> next_assignment() {
    for (auto group = open_.begin();; ++group) {
      if (group == open_.end()) {
        if (started_ == planned_.size()) return std::nullopt;
        const Planned& next = planned_[started_++];
        group = open_.emplace(group, next.subject, next.entries);
      }
      if (std::optional<Group::Task> task = group->next_task()) return Assignment{&*group, std::move(*task)};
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

  std::vector<Planned> planned_;
  const MeasureOptions& options_;
  size_t started_ = 0;
  std::list<Group> open_;
  std::list<Worker> pool_;
  std::vector<Worker*> workers_;
  std::vector<Assignment> assignments_;
};

}  // namespace

Report begin_report(const Host& host, const MeasureOptions& options) {
  Report report{.host = host};
  report.run = {.version = LASTBIT_VERSION,
                .started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                .jobs = options.jobs,
                .oracle = options.oracle == Oracle::fast ? "fast" : "mpfr",
                .judge_target = options.workers.setup.judge_target.empty()
                                    ? simd_targets().front()
                                    : options.workers.setup.judge_target,
                .mpfr = mpfr_get_version()};
  return report;
}

void focus_on(const Budgets& budgets, Catalog& catalog) {
  for (Entry& entry : catalog.entries)
    entry.kernel.focus = budgets.focus({catalog.host, entry.name, entry.target(), *formats_of(entry).in});
}

Report measure(const Catalog& catalog, const MeasureOptions& options, const OnProgress& on_progress) {
  const auto start = std::chrono::steady_clock::now();
  Report report = begin_report(catalog.host, options);
  Scheduler(plan(catalog.entries, options.oracle), options).run(report, on_progress);

  std::map<std::pair<std::string, std::string>, size_t> place;
  for (const Entry& entry : catalog.entries) {
    place.try_emplace({entry.name, entry.target()}, place.size());
    if (entry.skipped.empty()) continue;
    report.results.push_back({entry.name, entry.target(), entry.info.op, formats_of(entry), Status::skipped,
                              entry.skipped, entry.mode});
  }
  std::ranges::sort(report.results, {}, [&](const Result& result) {
    return place.at({result.name, result.target});
  });
  std::ranges::stable_sort(report.run.costs, {},
                           [](const Cost& cost) { return std::tie(cost.op, cost.format); });
  report.run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace lastbit
