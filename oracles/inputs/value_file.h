// Rows of values in a .npy file, a raw dump or text, read in any order and in constant memory.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

// By the end of its name: .npy; .raw, .bin or a format, as in .f32; or anything else.
enum class FileKind { npy, raw, text };
FileKind kind_of(const std::filesystem::path& path);

// "FILE", or "FILE:COLUMN" for one column of a table.
struct ColumnName {
  std::string path;
  std::string column;

  explicit ColumnName(const std::string& text);
};

class ValueFile {
 public:
  // Errors name the file.
  ValueFile(const std::string& name, const Format& format, size_t columns);

  [[nodiscard]] uint64_t rows() const { return rows_; }
  // Row by row. Several threads may read at once.
  [[nodiscard]] std::vector<Bits> read(uint64_t first, uint64_t count) const;

 private:
  void open_binary(const std::string& path);
  void open_text(const ColumnName& name);

  std::string name_;
  const Format* format_;
  size_t columns_;
  std::shared_ptr<std::FILE> file_;  // For text, a raw copy.
  uint64_t start_ = 0;
  uint64_t rows_ = 0;
  bool big_endian_ = false;
};

}  // namespace lastbit
