// Works on many results at once.
#pragma once

#include <atomic>
#include <thread>

#include "oracles/ops/thread.h"
#include "reports/report/evidence.h"

namespace lastbit {

// Unpacking a detail and making an input set again cost the most, so each thread takes all the items whose
// results may share them. `result_of` gives an item's.
template <class Items, class ResultOf, class Work>
void in_parallel(Items& items, ResultOf result_of, Work work) {
  std::map<std::string, std::vector<typename Items::value_type*>> by_inputs;
  for (auto& item : items) {
    const Evidence result = result_of(item);
    by_inputs[result->input_set.digest + result->op].push_back(&item);
  }
  std::vector<std::vector<typename Items::value_type*>> batches;
  for (auto& [key, batch] : by_inputs) batches.push_back(std::move(batch));

  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> threads(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  for (std::future<void>& thread : threads) {
    thread = in_thread([&] {
      for (size_t i = next++; i < batches.size(); i = next++) {
        for (auto* item : batches[i]) work(*item);
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace lastbit
