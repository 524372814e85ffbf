#include "harness/plan/measure.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "harness/kernels/host.h"
#include "harness/plan/group.h"
#include "harness/plan/pieces.h"
#include "harness/plan/scheduler.h"
#include "harness/workers/requests_json.h"
#include "oracles/support/error.h"
#include "oracles/support/simd.h"

namespace lastbit {
namespace {

// Of all that a result depends on, this program among it.
Digest checkpoint_key(const Catalog& catalog, const MeasureOptions& options) {
  const Shards run = identify_run(catalog, options.shard);
  const nlohmann::json all{run.count,
                           run.present,
                           run.cpu,
                           run.kernels,
                           run.plan,
                           options.oracle,
                           options.workers.setup,
                           options.workers.timeout,
                           options.environment,
                           digest_of(read_file(program_path())).hex()};
  return digest_of(nlohmann::json::to_cbor(all));
}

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
    entry.kernel.focus =
        budgets.focus({catalog.host, entry.name, entry.target(), *Group::blank_result(entry).formats.in});
}

Report measure(const Catalog& catalog, const MeasureOptions& options, const OnProgress& on_progress) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<Report> parts{begin_report(catalog.host, options)};
  for (const Entry& entry : catalog.entries) {
    Result result = Group::blank_result(entry);
    if (result.status == Status::skipped) {
      parts[0].results.push_back(result);
      continue;
    }
    result.input_set.spec = {
        entry.inputs->generator, entry.inputs->seed, entry.inputs->ranges, {}, entry.inputs->search};
    parts[0].builds.try_emplace(entry.build.hash, entry.build);
    add_unmeasured(std::move(result), parts[0]);
  }
  const std::vector<Work> work = plan_work(catalog.entries, options.oracle, options.shard);
  const auto checkpoint =
      options.checkpoint.empty()
          ? nullptr
          : std::make_unique<Checkpoint>(options.checkpoint, checkpoint_key(catalog, options));
  std::ranges::move(run_work(work, options, checkpoint.get(), on_progress), std::back_inserter(parts));

  Report report = combine(std::move(parts));
  if (options.shard.count > 1) report.shards = identify_run(catalog, options.shard);
  report.run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace lastbit
