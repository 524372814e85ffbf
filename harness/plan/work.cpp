#include "harness/plan/work.h"

#include <cmath>

#include "harness/workers/requests_json.h"
#include "oracles/inputs/quick.h"
#include "oracles/tensors/graph.h"
#include "reports/tally/tally.h"

namespace lastbit {
namespace {

constexpr uint64_t most_shards = 4096;
// A shard gets about this many pieces, so that their unknown costs even out.
constexpr double pieces_per_shard = 16;

std::vector<Work> whole_groups(const std::vector<Entry>& entries, Oracle oracle) {
  std::vector<Work> planned;
  for (const Entry& entry : entries) {
    if (!entry.skipped.empty()) continue;
    auto group = std::ranges::find_if(planned, [&](const Work& other) {
      return other.subject.op == entry.info.op && other.subject.format == entry.info.format &&
             other.subject.mode == entry.mode && other.subject.inputs == *entry.inputs &&
             other.entries[0]->kernel.source.environment == entry.kernel.source.environment;
    });
    if (group == planned.end())
      group = planned.insert(group,
                             Work{{entry.info.op, entry.info.format, entry.mode, *entry.inputs, oracle}, {}});
    group->entries.push_back(&entry);
  }
  if (planned.empty())
    throw Error("nothing can be measured: for {} on {}, {}", entries[0].name, entries[0].target(),
                entries[0].skipped);
  // Each change of environment restarts the workers.
  std::ranges::stable_sort(planned, {},
                           [](const Work& group) { return group.entries[0]->kernel.source.environment; });
  return planned;
}

bool is_large_sweep(const Subject& subject) {
  const Format& in = *Signature::parse(subject.format).in;
  return subject.inputs.generator == InputSpec::exhaustive &&
         Domain(subject.inputs, in, find_op(subject.op).arity).count() > quick_sample_size(in);
}

// Roughly, in inputs of a large sweep. Making the input set would tell more, but costs as much as a small
// case.
double cost_of(const Work& work) {
  const Subject& subject = work.subject;
  const auto [in, out] = Signature::parse(subject.format);
  const Op& op = find_op(subject.op);
  const auto kernels = static_cast<double>(work.entries.size());
  if (op.of_tensors)
    return kernels * std::max(4e6, 100 * static_cast<double>(size_of(dims_of(subject.mode.tensor))));
  const uint64_t all = Domain(subject.inputs, *in, op.arity).count();
  if (is_large_sweep(subject)) return kernels * static_cast<double>(all);
  const auto inputs =
      static_cast<double>(std::min<uint64_t>(all, quick_sample_size(*in)) + subject.inputs.listed.size());
  return kernels * (20 * inputs + 10 * static_cast<double>(subject.inputs.search)) +
         (out->width > 32 ? 500 : 50) * inputs;
}

}  // namespace

Shard Shard::parse(const std::string& text) {
  Shard shard;
  std::istringstream stream(text);
  char slash = 0;
  stream >> shard.number >> slash >> shard.count;
  if (stream.fail() || !stream.eof() || slash != '/' || shard.number - 1 >= shard.count ||
      shard.count > most_shards)
    throw Error("--shard takes I/N, with I from 1 to N and N at most {}, not '{}'", most_shards, text);
  return shard;
}

std::vector<Work> plan_work(const std::vector<Entry>& entries, Oracle oracle, Shard shard) {
  std::vector<Work> groups = whole_groups(entries, oracle);
  if (shard.count == 1) return groups;
  std::vector<double> costs;
  std::ranges::transform(groups, std::back_inserter(costs), cost_of);
  const double piece_cost =
      std::ranges::fold_left(costs, 0.0, std::plus()) / pieces_per_shard / static_cast<double>(shard.count);

  std::vector<size_t> dearest_first(groups.size());
  std::iota(dearest_first.begin(), dearest_first.end(), 0);
  std::ranges::stable_sort(dearest_first, std::greater(), [&](size_t group) { return costs[group]; });
  std::vector<double> loads(shard.count);
  std::vector<std::vector<uint32_t>> own_pieces(groups.size());
  for (uint64_t turn = 0; const size_t group : dearest_first) {
    Work& work = groups[group];
    // Each round of a search starts from the one before, and a tensor case is one unit.
    const bool divisible = work.subject.inputs.search == 0 && !find_op(work.subject.op).of_tensors;
    if (!divisible || (costs[group] <= piece_cost && !is_large_sweep(work.subject))) {
      const auto lightest = std::ranges::min_element(loads);
      *lightest += costs[group];
      if (static_cast<uint64_t>(lightest - loads.begin()) + 1 == shard.number) own_pieces[group] = {0};
      continue;
    }
    // A kernel's speed varies with its inputs, so every shard gets a share, and each starts elsewhere.
    const auto rounds =
        static_cast<uint64_t>(std::ceil(costs[group] / piece_cost / static_cast<double>(shard.count)));
    work.pieces = static_cast<uint32_t>(rounds * shard.count);
    for (uint64_t round = 0; round < rounds; ++round)
      own_pieces[group].push_back(
          static_cast<uint32_t>(round * shard.count + (shard.number + turn++) % shard.count));
  }

  std::vector<Work> own;
  for (size_t group = 0; group < groups.size(); ++group) {
    for (const uint32_t piece : own_pieces[group]) own.emplace_back(groups[group]).piece = piece;
  }
  return own;
}

Shards identify_run(const Catalog& catalog, Shard shard) {
  const auto hash = [](const nlohmann::json& json) { return digest_of(nlohmann::json::to_cbor(json)).hex(); };
  // Tallies travel as they lie in memory.
  nlohmann::json plan{LASTBIT_VERSION, sizeof(Peak), sizeof(Occurrences), sizeof(Slice),
                      sizeof(TensorFigures)};
  std::map<const InputSpec*, std::string> inputs;
  std::set<std::string> hashes;
  for (const Entry& entry : catalog.entries) {
    const auto [known, first_time] = inputs.try_emplace(entry.inputs.get());
    if (first_time) known->second = hash(*entry.inputs);
    hashes.insert({entry.build.hash, entry.dependencies});
    plan.push_back({entry.name, entry.target(), entry.info, entry.mode, entry.kernel.focus,
                    entry.kernel.source.symbol, entry.kernel.source.call, entry.kernel.source.tensors,
                    entry.kernel.source.environment, known->second});
  }
  return {shard.count, {shard.number}, hash({catalog.host, catalog.cpu_kind}), hash(hashes), hash(plan)};
}

}  // namespace lastbit
