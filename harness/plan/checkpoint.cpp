#include "harness/plan/checkpoint.h"

#include "reports/report/files.h"
#include "reports/tally/archive.h"

namespace lastbit {
namespace {

struct RecordHead {
  uint64_t number;
  uint64_t size;
  Digest seal;

  [[nodiscard]] Digest seal_for(Digest key, std::span<const uint8_t> contents) const {
    return digest_of(std::array{key, Digest{number, size}, digest_of(contents)});
  }
};

}  // namespace

const Checkpoint::Entries& Checkpoint::load() {
  const std::string file = std::filesystem::exists(path_) ? read_file(path_) : "";
  std::span rest(reinterpret_cast<const uint8_t*>(file.data()), file.size());
  while (rest.size() >= sizeof(RecordHead)) {
    const auto head = Unpacker{rest}.next<RecordHead>();
    if (head.size > rest.size() || head.seal != head.seal_for(key_, rest.first(head.size))) break;
    entries_[head.number].assign(rest.data(), rest.data() + head.size);
    rest = rest.subspan(head.size);
  }
  return entries_;
}

std::string Checkpoint::records(const Entries& entries) const {
  std::string text;
  for (const auto& [number, contents] : entries) {
    RecordHead head{number, contents.size(), {}};
    head.seal = head.seal_for(key_, contents);
    text.append(reinterpret_cast<const char*>(&head), sizeof head).append(contents.begin(), contents.end());
  }
  return text;
}

void Checkpoint::save(const Entries& changed) {
  size_t live = 0;
  for (const auto& [number, contents] : changed) entries_[number] = contents;
  for (const auto& [number, contents] : entries_) live += contents.size();
  const bool anew = file_size_ == 0 || file_size_ > 4 * live + (1 << 20);
  const std::string text = records(anew ? entries_ : changed);
  anew ? write_file(path_, text) : append_to_file(path_, text);
  file_size_ = (anew ? 0 : file_size_) + text.size();
}

std::filesystem::path checkpoint_path(const std::filesystem::path& report) {
  // /dev/stdout may be a link to a regular file.
  const bool special = std::filesystem::exists(report) &&
                       (!std::filesystem::is_regular_file(report) ||
                        report.string().starts_with("/dev/std") || report.parent_path().filename() == "fd");
  return special ? "" : report.string() + ".checkpoint";
}

}  // namespace lastbit
