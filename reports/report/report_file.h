// Reports as JSON files.
#pragma once

#include <filesystem>

#include "reports/report/report.h"

namespace lastbit {

constexpr std::string_view report_schema = "lastbit-report/1";

// With a line for each result, so that text tools can compare and search it.
std::string write_report(const Report& report);

Json write_input(const Input& input, const Result& result);
Json write_example(const Example& example, const Result& result);

Report read_report(const Json& json);
Report read_report_file(const std::filesystem::path& path);

}  // namespace lastbit
