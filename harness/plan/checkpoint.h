// What a run has done so far, in a file beside its report: a journal of numbered entries, of which the latest
// counts.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "oracles/support/digest.h"

namespace lastbit {

class Checkpoint {
 public:
  using Entries = std::map<uint64_t, std::vector<uint8_t>>;

  // Entries that were written under another key are never read.
  Checkpoint(std::filesystem::path path, Digest key) : path_(std::move(path)), key_(key) {}

  // All up to the first that is damaged, as the last may be.
  const Entries& load();
  // Throws if the disk does not take them. The earlier ones then stay.
  void save(const Entries& changed);

 private:
  [[nodiscard]] std::string records(const Entries& entries) const;

  std::filesystem::path path_;
  Digest key_;
  Entries entries_;
  size_t file_size_ = 0;  // Zero until this has written the file.
};

// Empty for a report that is no regular file.
std::filesystem::path checkpoint_path(const std::filesystem::path& report);

}  // namespace lastbit
