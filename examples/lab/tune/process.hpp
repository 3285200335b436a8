#pragma once

#include "tune/score_parser.hpp"

#include <antiphase/evaluation/stop_request.hpp>

#include <stdexcept>
#include <string>
#include <vector>

namespace lab {

/// The program cannot be started, whatever the parameter values.
class spawn_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// In seconds.
struct process_timeouts {
    double run;
    /// The wait for a further score from background processes after the program has exited.
    double output;
};

struct process_result {
    std::string failure;  ///< empty if the program exited with status 0 within the timeout
    std::string last_error_line;
};

/// Runs a program without a shell or input, and passes its standard output to `parser`. All of its
/// descendants have been killed when this returns. Throws `spawn_error`, and `antiphase::cancelled`
/// if `stop` is requested.
process_result run_process(std::vector<std::string> arguments, score_parser& parser,
                           const process_timeouts& timeouts, const antiphase::stop_request& stop);

}  // namespace lab
