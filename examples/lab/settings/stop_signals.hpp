#pragma once

#include <antiphase/observers/ctrl_c.hpp>

namespace lab {

/// Installs the handlers of SIGINT, SIGTERM, SIGHUP and SIGQUIT, and returns their stop request.
/// They stay until the process exits, so that a repeated signal cannot discard the result between
/// the end of the run and the flush of standard output.
inline antiphase::stop_request& install_stop_handlers() {
    static antiphase::ctrl_c stop;
    return stop;
}

}  // namespace lab
