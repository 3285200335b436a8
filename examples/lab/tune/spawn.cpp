#include "tune/spawn.hpp"

#include <signal.h>
#include <spawn.h>
#include <unistd.h>

namespace lab {

std::expected<pid_t, int> spawn_process(const char* file, char* const* argv,
                                        const std::array<int, 3>& descriptors) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, descriptors[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, descriptors[2], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, descriptors[0], STDIN_FILENO);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);

    pid_t pid = 0;
    const int error = posix_spawnp(&pid, file, &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        return std::unexpected{error};
    }
    return pid;
}

}  // namespace lab
