// Loads kernels into this process.
#pragma once

#include <set>

#include "harness/kernels/stage.h"
#include "harness/kernels/system.h"

namespace lastbit {

// With its formats in their one spelling. Throws if its name or its contract is unusable.
KernelInfo checked(KernelInfo info);

class LocalMachine final : public Machine {
 public:
  MachineInfo info() override;
  const Library& library(const Source& source) override;

 private:
  std::string hash_dependencies();

  std::vector<std::string> own_libraries_ = os::loaded_libraries();
  std::map<std::string, std::string> hashes_;  // By path.
  std::map<std::string, Library> libraries_;
  std::set<std::string> changing_fp_state_;  // By their hashes, since only the first loading shows it.
  Stage stage_;
};

}  // namespace lastbit
