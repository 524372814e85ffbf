// The subcommands. Each adds itself to the parser, and sets the exit status when it runs.
#pragma once

#include <CLI/CLI.hpp>

namespace lastbit {

enum ExitStatus { exit_ok = 0, exit_faulty = 1, exit_error = 2 };

void add_run_command(CLI::App& app, int& status);
void add_merge_command(CLI::App& app, int& status);
void add_show_command(CLI::App& app);
void add_diff_command(CLI::App& app, int& status);
void add_gate_command(CLI::App& app, int& status);
void add_replay_command(CLI::App& app, int& status);
void add_eval_command(CLI::App& app, int& status);
void add_lower_command(CLI::App& app, int& status);
void add_list_command(CLI::App& app);

}  // namespace lastbit
