// Each scenario must end the job with a failure and a message; failures.sh checks both.
#include <antiphase/mpi.hpp>

#include <stdexcept>
#include <string_view>
#include <thread>

namespace ga = antiphase;

namespace {

void run_search(MPI_Comm communicator, int threads = 1) {
    ga::mpi::maximize(communicator, ga::simple_ga(ga::bits{20}),
                      [](ga::bit_view genome) { return genome.count(); },
                      {.generations = 2, .threads = threads});
}

void throw_on_rank_1() {
    if (ga::mpi::session::rank() == 1) {
        throw std::runtime_error{"cannot read the input"};
    }
}

int call_and_report(const std::invocable auto& action) {
    try {
        action();
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}

int run_with_session(std::string_view scenario) {
    const ga::mpi::session world;
    if (scenario == "caught_outside_session") {
        throw_on_rank_1();
        ANTIPHASE_CALL_MPI(MPI_Barrier, world);
    } else if (scenario == "caught_inside_session") {
        run_search(world);
        return call_and_report([&] { throw_on_rank_1(), run_search(world); });
    } else if (scenario == "return_code") {
        ga::mpi::channel channel{world};
        channel.send_message(channel.get_rank_count(), "to a rank that does not exist");
    } else if (scenario == "null_communicator") {
        return call_and_report([] { run_search(MPI_COMM_NULL); });
    } else if (scenario == "other_thread") {
        int status = 0;
        std::thread{[&] { status = call_and_report([&] { run_search(world); }); }}.join();
        return status;
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view scenario = argc > 1 ? argv[1] : "";
    if (scenario == "not_initialized") {
        return call_and_report([] { run_search(MPI_COMM_WORLD); });
    }
    int status = 0;
    if (scenario == "thread_level") {
        ANTIPHASE_CALL_MPI(MPI_Init, &argc, &argv);
        run_search(MPI_COMM_WORLD);
        status = call_and_report([] { run_search(MPI_COMM_WORLD, 2); });
        MPI_Finalize();
        return status;
    }
    return call_and_report([&] { status = run_with_session(scenario); }) + status;
}
