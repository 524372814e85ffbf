#include "reports/report/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

Error failure(std::string_view verb, const fs::path& path) {
  return Error("cannot {} {}: {}", verb, path.string(), std::strerror(errno));
}

// A file beside the destination, removed unless it takes the destination's place. A device or a pipe, such
// as /dev/null, is written directly: renaming would replace it.
class Draft {
 public:
  explicit Draft(const fs::path& path) : name_(path) {
    std::error_code unreadable;
    const fs::file_status old = fs::status(path, unreadable);
    if (path.filename().empty() || fs::is_directory(old))
      throw Error("cannot write '{}': it does not name a file", path.string());
    if (fs::exists(old) && access(path.c_str(), W_OK) != 0) throw failure("write", path);
    if (fs::exists(old) && !fs::is_regular_file(old)) return;
    if (unreadable && old.type() != fs::file_type::not_found)
      throw Error("cannot write {}: {}", path.string(), unreadable.message());

    destination_ = fs::exists(old) ? fs::canonical(path) : path;
    const fs::path draft =
        destination_.parent_path() / fmt::format(".lastbit-{:08x}.tmp", std::random_device()());
    file_.reset(std::fopen(draft.c_str(), "wbx"));
    if (!file_) throw failure("write", path);
    draft_ = draft;
    if (fs::exists(old)) fs::permissions(draft_, old.permissions(), unreadable);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!draft_.empty()) std::remove(draft_.c_str());
  }

  void append(std::string_view part) {
    if (!file_) file_.reset(std::fopen(name_.c_str(), "wb"));
    if (!file_ || std::fwrite(part.data(), 1, part.size(), file_.get()) != part.size())
      throw failure("write", name_);
  }

  void commit(std::string_view last_part) {
    append(last_part);
    if (std::fflush(file_.get()) != 0 ||
        (!draft_.empty() &&
         (fsync(fileno(file_.get())) != 0 || std::rename(draft_.c_str(), destination_.c_str()) != 0))) {
      throw failure("write", name_);
    }
    draft_.clear();
  }

 private:
  fs::path name_;
  fs::path destination_;
  fs::path draft_;
  File file_;
};

}  // namespace

void check_writable(const fs::path& path) { const Draft draft(path); }

void write_file(const fs::path& path, std::string_view contents) { Draft(path).commit(contents); }

void append_to_file(const fs::path& path, std::string_view contents) {
  const File file(std::fopen(path.c_str(), "ab"));
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0)
    throw failure("write", path);
}

void write_file_in_parts(const fs::path& path, const std::function<std::string()>& next_part) {
  Draft draft(path);
  for (std::string part; !(part = next_part()).empty();) draft.append(part);
  draft.commit("");
}

}  // namespace lastbit
