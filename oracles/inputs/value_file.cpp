#include "oracles/inputs/value_file.h"

#include <unistd.h>

#include <cstring>
#include <fstream>

#include "oracles/inputs/npy.h"
#include "oracles/inputs/text_rows.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

std::shared_ptr<std::FILE> owned(std::FILE* file) {
  if (file == nullptr) throw Error("{}", std::strerror(errno));
  return {file, [](std::FILE* open) { std::fclose(open); }};
}

template <class Element>
void widen_all(const std::vector<char>& bytes, std::vector<Bits>& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    Element element = 0;
    std::memcpy(&element, &bytes[i * sizeof element], sizeof element);
    values[i] = element;
  }
}

}  // namespace

FileKind kind_of(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".npy") return FileKind::npy;
  const auto names_it = [&](const Format& format) { return ending == fmt::format(".{}", format.name); };
  return ending == ".raw" || ending == ".bin" || std::ranges::any_of(all_formats(), names_it)
             ? FileKind::raw
             : FileKind::text;
}

ColumnName::ColumnName(const std::string& text) : path(text) {
  const size_t colon = text.rfind(':');
  std::error_code unusable;
  if (colon != std::string::npos && !std::filesystem::exists(text, unusable) &&
      std::filesystem::exists(text.substr(0, colon), unusable))
    std::tie(path, column) = std::pair(text.substr(0, colon), text.substr(colon + 1));
}

ValueFile::ValueFile(const std::string& name, const Format& format, size_t columns)
    : name_(name), format_(&format), columns_(columns) {
  const ColumnName parts(name);
  try {
    if (std::filesystem::is_directory(parts.path)) throw Error("it is a folder");
    if (kind_of(parts.path) != FileKind::text && !parts.column.empty())
      throw Error("only text has columns to pick");
    kind_of(parts.path) == FileKind::text ? open_text(parts) : open_binary(parts.path);
    if (rows_ == 0) throw Error("it has no {} values", format.name);
  } catch (const Error& error) {
    throw error.in(name);
  }
}

void ValueFile::open_binary(const std::string& path) {
  file_ = owned(std::fopen(path.c_str(), "rb"));
  if (!std::filesystem::is_regular_file(path)) throw Error("a dump must be a regular file");
  const uint64_t size = std::filesystem::file_size(path);
  const uint64_t row_bytes = columns_ * format_->bytes();
  std::ifstream stream(path, std::ios::binary);
  if (kind_of(path) == FileKind::raw) {
    std::string start(6, '\0');
    if (stream.read(start.data(), 6) && start == "\x93NUMPY")
      throw Error("it is a .npy file; give it that ending");
    if (size % row_bytes != 0)
      throw Error("its {} bytes are no whole number of {} values{}", size, format_->name,
                  columns_ > 1 ? " for each argument" : "");
    rows_ = size / row_bytes;
    return;
  }
  const NpyHeader header = read_npy_header(stream, *format_);
  big_endian_ = header.big_endian;
  start_ = static_cast<uint64_t>(stream.tellg());
  if (columns_ > 1 && (header.shape.empty() || header.shape.back() != columns_))
    throw Error("its last dimension must be {}, one for each argument", columns_);
  double bytes = static_cast<double>(format_->bytes());
  for (const uint64_t side : header.shape) bytes *= static_cast<double>(side);
  if (bytes != static_cast<double>(size - start_))
    throw Error("its shape needs {} bytes of data, and it has {}", bytes, size - start_);
  rows_ = (size - start_) / row_bytes;
}

void ValueFile::open_text(const ColumnName& name) {
  std::filebuf text;
  if (text.open(name.path, std::ios::in | std::ios::binary) == nullptr)
    throw Error("{}", std::strerror(errno));
  file_ = owned(std::tmpfile());
  read_rows(text, *format_, name.column, [&](std::span<const Bits> row) {
    if (row.size() != columns_)
      throw Error("it has {} values, not {}; a decimal point is '.', and {}:COLUMN picks one column",
                  row.size(), columns_, name.path);
    for (const Bits value : row) {
      const Bits stored = format_->encode(value);
      std::fwrite(&stored, format_->bytes(), 1, file_.get());
    }
    ++rows_;
  });
  if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0)
    throw Error("cannot keep a temporary copy: {}", std::strerror(errno));
}

std::vector<Bits> ValueFile::read(uint64_t first, uint64_t count) const {
  const size_t size = format_->bytes();
  std::vector<Bits> values(count * columns_);
  std::vector<char> bytes(values.size() * size);
  if (pread(fileno(file_.get()), bytes.data(), bytes.size(),
            static_cast<off_t>(start_ + first * columns_ * size)) != std::ssize(bytes))
    throw Error("{} became shorter or unreadable while it was read", name_);
  for (size_t i = 0; big_endian_ && i < bytes.size(); i += size) std::reverse(&bytes[i], &bytes[i] + size);
  std::array{widen_all<uint8_t>, widen_all<uint16_t>, widen_all<uint32_t>,
             widen_all<uint64_t>}[std::countr_zero(size)](bytes, values);
  for (size_t i = 0; size == 1 && i < values.size(); ++i) values[i] = format_->decode(values[i]);
  return values;
}

}  // namespace lastbit
