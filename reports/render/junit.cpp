#include <fmt/ranges.h>

#include <pugixml.hpp>
#include <sstream>

#include "reports/render/document.h"
#include "reports/render/words.h"

namespace lastbit {

std::string render_junit(const Document& document) {
  pugi::xml_document xml;
  const auto set = [](pugi::xml_node node, const char* name, std::string_view text) {
    node.append_attribute(name) = printable(text).c_str();
  };
  const auto lines = [](std::vector<std::string> parts) {
    for (std::string& part : parts) part = printable(part);
    return fmt::format("{}", fmt::join(parts, "\n"));
  };
  pugi::xml_node suite = xml.append_child("testsuites").append_child("testsuite");
  set(suite, "name", document.title);
  suite.append_attribute("tests") = document.checks.size();
  suite.append_attribute("failures") = document.count(Check::Outcome::fails);
  suite.append_attribute("errors") = 0;
  suite.append_attribute("skipped") = document.count(Check::Outcome::skipped);
  for (const Check& check : document.checks) {
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "classname", check.name);
    set(test, "name", check.where);
    if (check.outcome == Check::Outcome::fails) {
      pugi::xml_node failure = test.append_child("failure");
      set(failure, "message", check.details.empty() ? check.summary : check.details[0]);
      failure.text() = lines(check.details).c_str();
    }
    if (check.outcome == Check::Outcome::skipped) set(test.append_child("skipped"), "message", check.summary);
    test.append_child("system-out").text() = printable(check.summary).c_str();
  }
  std::vector<std::string> overview = document.machines;
  overview.append_range(document.notes);
  overview.push_back(document.headline);
  suite.append_child("system-out").text() = lines(overview).c_str();

  std::ostringstream text;
  xml.save(text, "  ");
  return text.str();
}

}  // namespace lastbit
