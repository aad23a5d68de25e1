// Runs each row in child processes, so that no row inherits the heap of another.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "harness/clock.hpp"

namespace bench {

struct Result {
    double value;
    std::uint64_t checksum;
};

// Runs rows and prints them as: library, workload, value, unit, checksum.
// With arguments, only rows whose "library/workload" contains one of them run.
// BENCH_TIME_LIMIT sets the seconds after which a child is stopped.
class Suite {
public:
    Suite(int argc, char** argv) : filters_(argv + 1, argv + argc) {
        if (const char* limit = std::getenv("BENCH_TIME_LIMIT")) {
            time_limit_s_ = unsigned(std::strtoul(limit, nullptr, 10));
        }
    }

    // Prints the smallest value that `workload` returns in a few fresh child processes.
    template <class Workload>
    void run(const char* library, const char* name, const char* unit, Workload workload) {
        if (!selected(std::string(library) + '/' + name)) {
            return;
        }

        Result best{never, 0};
        const char* failure = nullptr;
        const double deadline = wall_ns() + repeat_budget_ns;
        for (int child = 0; child < max_children && !failure && wall_ns() < deadline; ++child) {
            Result result{};
            failure = run_in_child(workload, result);
            if (!failure && child > 0 && result.checksum != best.checksum) {
                failure = "unstable";
            }
            best = {std::min(best.value, result.value), result.checksum};
        }

        if (failure) {
            std::printf("%s\t%s\t%s\t%s\t-\n", library, name, failure, unit);
            failed_ = true;
        } else {
            std::printf("%s\t%s\t%.4f\t%s\t%llu\n", library, name, best.value, unit,
                        static_cast<unsigned long long>(best.checksum));
        }
        std::fflush(stdout);
    }

    int exit_code() const { return failed_ ? EXIT_FAILURE : EXIT_SUCCESS; }

private:
    static constexpr int max_children = 5;
    static constexpr double repeat_budget_ns = 0.25e9;

    bool selected(const std::string& row) const {
        const auto in_row = [&](const std::string& filter) {
            return row.find(filter) != std::string::npos;
        };
        return filters_.empty() || std::any_of(filters_.begin(), filters_.end(), in_row);
    }

    // Returns null on success and one word describing the failure otherwise.
    template <class Workload>
    const char* run_in_child(const Workload& workload, Result& result) const {
        int channel[2];
        if (pipe(channel) != 0) {
            return "no-pipe";
        }
        const pid_t child = fork();
        if (child == 0) {
            alarm(time_limit_s_);
            const Result measured = workload();
            _exit(write(channel[1], &measured, sizeof measured) == sizeof measured ? 0 : 1);
        }
        close(channel[1]);
        const bool received = read(channel[0], &result, sizeof result) == sizeof result;
        close(channel[0]);
        if (child < 0) {
            return "no-fork";
        }

        int status = 0;
        waitpid(child, &status, 0);
        if (received) {
            return nullptr;
        }
        return WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "timeout" : "crash";
    }

    std::vector<std::string> filters_;
    unsigned time_limit_s_ = 10;
    bool failed_ = false;
};

} // namespace bench
