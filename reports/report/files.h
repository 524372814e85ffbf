// Reads whole files, and replaces them atomically.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace lastbit {

// Refuses more than 1 GiB.
std::string read_file(const std::filesystem::path& path);

// Throws what write_file would, as far as that can be known before the work is done.
void check_writable(const std::filesystem::path& path);

// The file has either its old contents or all of the new, whenever the program or the machine stops.
void write_file(const std::filesystem::path& path, std::string_view contents);
// The same from parts, up to the first that is empty.
void write_file_in_parts(const std::filesystem::path& path, const std::function<std::string()>& next_part);

// Not atomically.
void append_to_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace lastbit
