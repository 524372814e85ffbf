#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "oracles/support/error.h"
#include "reports/report/files.h"

namespace lastbit {

std::string read_file(const std::filesystem::path& path) {
  constexpr size_t largest_file = size_t{1} << 30;
  std::error_code no_size;
  const uintmax_t stated_size = std::filesystem::file_size(path, no_size);
  if (no_size == std::errc::is_a_directory)
    throw Error("cannot read {}: {}", path.string(), no_size.message());
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  std::array<char, 1 << 16> chunk{};
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    contents.append(chunk.data(), static_cast<size_t>(file.gcount()));
    if (contents.size() > largest_file || (!no_size && stated_size > largest_file))
      throw Error("{} is larger than 1 GiB", path.string());
  }
  if (!file.eof()) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return contents;
}

}  // namespace lastbit
