#include <csignal>

#include "harness/cli/commands.h"
#include "harness/workers/serve.h"
#include "oracles/support/error.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

int run_program(int count, char** arguments) {
  if (count > 1 && std::string_view(arguments[1]) == "worker") return serve();
  // Past a limit on file size, fail with a message instead of dying.
  std::signal(SIGXFSZ, SIG_IGN);
  // If this were inherited as ignored, a worker's fate could not be read.
  std::signal(SIGCHLD, SIG_DFL);

  int status = exit_ok;
  CLI::App app("Measures math kernels against correctly rounded results.", "lastbit");
  app.set_version_flag("--version", "lastbit " LASTBIT_VERSION);
  app.require_subcommand(0, 1);
  add_run_command(app, status);
  add_merge_command(app, status);
  add_show_command(app);
  add_diff_command(app, status);
  add_gate_command(app, status);
  add_replay_command(app, status);
  add_eval_command(app, status);
  add_lower_command(app, status);
  add_list_command(app);

  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (count == 1) throw Error("name a command: {}; --help describes them", CLI::detail::join(commands, ", "));
  if (arguments[1][0] != '-' && !std::ranges::contains(commands, arguments[1]))
    throw unknown_name("command", arguments[1], commands);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output: {}", std::strerror(errno));
  return status;
}

}  // namespace
}  // namespace lastbit

int main(int count, char** arguments) {
  try {
    return lastbit::run_program(count, arguments);
  } catch (const std::exception& error) {
    if (const auto* ours = dynamic_cast<const lastbit::Error*>(&error)) {
      for (const std::string& line : ours->traceback)
        std::fprintf(stderr, "%s\n", lastbit::printable(line).c_str());
    }
    std::fprintf(stderr, "lastbit: %s\n", lastbit::printable(error.what()).c_str());
    return lastbit::exit_error;
  }
}
